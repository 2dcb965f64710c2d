//go:build !linux && !windows

package affinity

import "errors"

type mask struct{}

func detect() Topology            { return Topology{} }
func pinThread(int) (mask, error) { return mask{}, errors.ErrUnsupported }
func restoreThread(*mask) error   { return nil }
func threadID() int               { return 0 }
