// Package enum names the values of enumerations.
package enum

import "strconv"

// Name returns the name at a value's place or, if there is none, the type and the number.
func Name[T ~uint8](typeName string, value T, names ...string) string {
	if int(value) < len(names) && names[value] != "" {
		return names[value]
	}
	return typeName + "(" + strconv.Itoa(int(value)) + ")"
}
