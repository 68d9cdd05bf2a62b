"""One reader for each kind of data source. Each yields an `Entry` for every image."""
