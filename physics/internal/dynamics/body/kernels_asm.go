//go:build (amd64 || arm64) && !purego

package body

//go:noescape
func beginAsm(c *Clock, states *State, ids *int32, motions *Motion, integrators *Integrator, blocks int)

//go:noescape
func accelerateAsm(motions *Motion, integrators *Integrator, n int)

//go:noescape
func advanceAsm(c *Clock, motions *Motion, n int)

//go:noescape
func finishAsm(c *Clock, states *State, ids *int32, motions *Motion, reports *Report, blocks int)

//go:noescape
func flyAsm(c *Clock, states *State, ids *int32, starts *Start, terms *flightTerms)
