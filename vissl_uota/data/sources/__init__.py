"""Where images come from. Each kind of source yields an `Entry` for each of its images."""
