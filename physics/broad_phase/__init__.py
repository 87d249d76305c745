"""Broad phases: which of many boxes overlap a given one."""
