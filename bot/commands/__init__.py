"""One module for each chat command, and one for the buttons under a job."""
