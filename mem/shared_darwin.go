package mem

import "os"

func anonymousFile() (*os.File, error) { return unlinkedFile() }
