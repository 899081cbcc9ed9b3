// Package costs draws what a plan's runs have cost, and the server's prices.
package costs
