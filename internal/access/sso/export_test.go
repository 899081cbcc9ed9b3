package sso

import "net/http"

func (p *Provider) UseTransport(transport http.RoundTripper) { p.http.Transport = transport }
