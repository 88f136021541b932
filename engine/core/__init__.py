"""The data that every other folder passes around: a program, a problem, a kit, a request and its result."""
