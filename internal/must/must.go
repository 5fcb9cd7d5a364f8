// Package must is for tests and tools, where any failure ends the work. The product never imports it.
package must

// Do panics at an error.
func Do(err error) {
	if err != nil {
		panic(err)
	}
}

// Get gives a result, or panics at its error.
func Get[T any](value T, err error) T {
	Do(err)
	return value
}
