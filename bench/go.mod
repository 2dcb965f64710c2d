module github.com/slate/slate/bench

go 1.26.0

replace github.com/slate/slate => ../

require (
	github.com/go-gl/mathgl v1.0.0
	github.com/slate/slate v0.0.0
	github.com/viterin/vek v0.4.3
	modernc.org/memory v1.13.2
)

require (
	github.com/chewxy/math32 v1.10.1 // indirect
	github.com/klauspost/cpuid/v2 v2.4.2 // indirect
	github.com/viterin/partial v1.1.0 // indirect
	golang.org/x/exp v0.0.0-20230817173708-d852ddb80c63 // indirect
	golang.org/x/image v0.0.0-20190321063152-3fc05d484e9f // indirect
	golang.org/x/sys v0.50.0 // indirect
)
