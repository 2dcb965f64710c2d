// Package browser tests the viewer's page in headless Chromium. It is a module of its own, so
// that users never download the driver.
package browser
