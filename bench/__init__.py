"""Times Octavo beside its peers. Each file in jobs/ is one job: see harness.py."""
