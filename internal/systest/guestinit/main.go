//go:build linux

// Guestinit is the first process of the machine that .ci/numa boots. It runs
// the TestGuest tests of each test binary beside it, and powers off.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"golang.org/x/sys/unix"
)

func main() {
	if os.Getpid() != 1 {
		log.Fatal("guestinit runs only as the first process of a guest")
	}
	if err := run(); err != nil {
		fmt.Println("\nguest: failed:", err)
	} else {
		fmt.Println("\nguest: all passed")
	}
	_ = unix.IoctlSetInt(int(os.Stdout.Fd()), unix.TCSBRK, 1) // drains the console
	log.Fatal(unix.Reboot(unix.LINUX_REBOOT_CMD_POWER_OFF))
}

func run() error {
	for dir, kind := range map[string]string{"/dev": "devtmpfs", "/proc": "proc", "/sys": "sysfs"} {
		if err := errors.Join(os.MkdirAll(dir, 0o755), unix.Mount(kind, dir, kind, 0, "")); err != nil {
			return err
		}
	}
	binaries, _ := filepath.Glob("/*.test")
	if len(binaries) == 0 {
		return errors.New("there is no test binary")
	}
	for _, binary := range binaries {
		test := exec.Command(binary, "-test.v", "-test.run=^TestGuest")
		test.Env, test.Stdin = []string{"SLATE_TEST_GUEST=1"}, os.Stdin
		out, err := test.CombinedOutput()
		fmt.Printf("%s", out)
		if err != nil {
			return fmt.Errorf("%s: %w", binary, err)
		}
		if !bytes.Contains(out, []byte("--- PASS")) || bytes.Contains(out, []byte("--- SKIP")) {
			return fmt.Errorf("%s ran no test, or skipped one", binary)
		}
	}
	return nil
}
