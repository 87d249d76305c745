"""Joints: the handles that callers hold, and the equations behind them."""
