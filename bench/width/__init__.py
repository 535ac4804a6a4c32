"""The parts of the job `width`: its inputs, its cases, and a driver for each interface."""
