package check

import (
	"errors"
	"fmt"
)

// Report collects the invariants that do not hold. The zero Report has none.
type Report struct{ faults []error }

// Expect notes a rule that is false of the item with the given number.
func (r *Report) Expect(ok bool, rule string, id int32) {
	if !ok {
		r.faults = append(r.faults, fmt.Errorf("%s: not so of number %d", rule, id))
	}
}

// Err returns all that was noted, or nil.
func (r *Report) Err() error { return errors.Join(r.faults...) }

// Must panics if a stage broke its invariants. That is a fault of the engine, never of its caller.
func Must(stage string, err error) {
	if err != nil {
		panic(fmt.Sprintf("physics: after stage %q: %v", stage, err))
	}
}
