"""A kit at work: its formats, generators, references and checkers, compiled in their boxes."""
