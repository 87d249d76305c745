"""Bones, and the inverse kinematics that turns them."""
