// Package physics simulates rigid bodies in three dimensions: contacts, joints, sleep,
// fast bodies, queries, events and snapshots. Units are metres, kilograms, seconds and radians.
//
// A World gives the same bits on every machine and with any number of workers, and once its
// capacities have settled a step allocates nothing on the Go heap. No user code runs inside a
// step: read Events afterwards.
//
// Calls that only read a world may run on many goroutines at once. Any other call waits for
// them, and until it is done all other calls return ErrBusy. Misuse is always an error,
// and a call that returns an error changes nothing.
package physics
