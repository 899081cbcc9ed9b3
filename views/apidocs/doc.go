// Package apidocs draws the reference of the REST API.
package apidocs
