"""Find what a purge covers, remove every trace of it, and know it when it comes again."""
