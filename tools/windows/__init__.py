"""Runs Windows programs on Debian, under Wine."""
