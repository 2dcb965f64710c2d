//go:build (!amd64 && !arm64) || purego

package joint

func loadAsm(*call)             { panic("no assembly") }
func updateArmsAsm(*call)       { panic("no assembly") }
func measureAsm(*call)          { panic("no assembly") }
func reduceAsm(*call)           { panic("no assembly") }
func solvePointsAsm(*call)      { panic("no assembly") }
func solveRowsAsm(*call)        { panic("no assembly") }
func flattenAsm(*call)          { panic("no assembly") }
func loadAxesAsm(*call)         { panic("no assembly") }
func spanAxesAsm(*call)         { panic("no assembly") }
func spanTransmissionAsm(*call) { panic("no assembly") }
func trackAsm(*call)            { panic("no assembly") }
func reduceAxesAsm(*call)       { panic("no assembly") }
func solveAxesAsm(*call)        { panic("no assembly") }
