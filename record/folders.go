package record

// CountShards is how many records Read merges for these folders.
func CountShards(dirs ...string) int { return len(withShards(dirs)) }
