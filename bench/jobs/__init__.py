"""One file a job. Its docstring is its title, and `run(bench)` its work."""
