"""The retained tree of transforms and quads. Its loops are compiled by mypyc, so it uses no numpy and no GL.

mypyc never frees a `vec` that interpreted code passes to a parameter of that type. Such parameters are `object`.
"""
