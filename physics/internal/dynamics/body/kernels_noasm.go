//go:build (!amd64 && !arm64) || purego

package body

func beginAsm(*Clock, *State, *int32, *Motion, *Integrator, int) { panic("no assembly") }
func accelerateAsm(*Motion, *Integrator, int)                    { panic("no assembly") }
func advanceAsm(*Clock, *Motion, int)                            { panic("no assembly") }
func finishAsm(*Clock, *State, *int32, *Motion, *Report, int)    { panic("no assembly") }
func flyAsm(*Clock, *State, *int32, *Start, *flightTerms)        { panic("no assembly") }
