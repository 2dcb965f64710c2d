//go:build (!amd64 && !arm64) || purego

package joint

func loadAsm(*call)        { panic("no assembly") }
func updateArmsAsm(*call)  { panic("no assembly") }
func measureAsm(*call)     { panic("no assembly") }
func reduceAsm(*call)      { panic("no assembly") }
func solvePointsAsm(*call) { panic("no assembly") }
func solveRowsAsm(*call)   { panic("no assembly") }
