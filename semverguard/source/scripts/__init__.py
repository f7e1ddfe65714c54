"""Reading the command lines of console scripts, by following their code without running it."""
