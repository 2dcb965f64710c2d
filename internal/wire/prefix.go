package wire

// Prefixes reads a count and that many records of an older version, which had only the first n
// words of T. The other fields are zero.
func Prefixes[T any](r *Reader, n int) []T {
	records := make([]T, r.Count(4*n))
	for i := range records {
		prefix := words(records[i : i+1])[:n]
		for k := range prefix {
			prefix[k] = r.U32()
		}
	}
	return records
}
