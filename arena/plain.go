package arena

import (
	"fmt"
	"reflect"
	"unsafe"
)

// typeHeader mirrors the compiler's description of a type. Package reflect
// does not offer pointerBytes, and walking a type's fields is too slow for each
// allocation. A test holds the two against each other.
type typeHeader struct {
	_, pointerBytes uintptr
	_               [2]uint32
	_               [2]uintptr
	_               [2]int32
	elem            *typeHeader // only of a pointer type
}

func hasPointers[T any]() bool {
	var pointer any = (*T)(nil)
	return (*(**typeHeader)(unsafe.Pointer(&pointer))).elem.pointerBytes != 0
}

// checkPlain returns an error naming the first part of T that holds a pointer.
func checkPlain[T any]() error {
	if !hasPointers[T]() {
		return nil
	}
	t := reflect.TypeFor[T]()
	path, part := findPointer(t)
	return fmt.Errorf("arena: %v%s has type %v: %w", t, path, part, ErrPointers)
}

// findPointer returns the path to the first part of t that holds a pointer
// and that part's type, which is nil if there is none.
func findPointer(t reflect.Type) (string, reflect.Type) {
	switch t.Kind() {
	case reflect.Pointer, reflect.UnsafePointer, reflect.Slice, reflect.String,
		reflect.Map, reflect.Func, reflect.Interface, reflect.Chan:
		return "", t
	case reflect.Array:
		if path, part := findPointer(t.Elem()); part != nil && t.Len() > 0 {
			return "[0]" + path, part
		}
	case reflect.Struct:
		for field := range t.Fields() {
			if path, part := findPointer(field.Type); part != nil {
				return "." + field.Name + path, part
			}
		}
	}
	return "", nil
}
