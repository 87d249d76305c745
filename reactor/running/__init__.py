"""Running a game: the application, its runs, and their recording and replay."""
