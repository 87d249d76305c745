"""What the engine needs of the machine that it runs on. `protocols` says what, and each platform is one module."""
