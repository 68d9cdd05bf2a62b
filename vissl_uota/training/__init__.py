"""From a command line to a finished run, through VISSL's launcher and trainer."""
