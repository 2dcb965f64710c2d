//go:build !(linux || darwin)

package mem

import (
	"errors"
	"os"
)

func anonymousFile() (*os.File, error)      { return nil, errors.ErrUnsupported }
func mapFile(*os.File, int) ([]byte, error) { return nil, errors.ErrUnsupported }
func unmapFile([]byte) error                { return errors.ErrUnsupported }
