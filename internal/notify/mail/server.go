package mail

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	netmail "net/mail"
	"net/netip"
	"net/url"
	"strconv"

	gomail "github.com/wneessen/go-mail"

	"github.com/planboard-dev/planboard/internal/notify"
)

// Server is an SMTP server, and whom its mail is from.
type Server struct {
	host string
	port int
	user *url.Userinfo
	// wrapped means TLS from the first byte. Otherwise upgrade says whether STARTTLS is used.
	wrapped bool
	upgrade gomail.TLSPolicy
	from    *netmail.Address
}

// The faults of ParseServer quote nothing, since the address may hold a password.
var (
	errURL  = errors.New("--smtp-url must look like smtp://127.0.0.1:1025, smtp://user:password@mail.example.com:587 or smtps://mail.example.com, with no option but ?tls=off")
	errFrom = errors.New(`--smtp-url needs a --mail-from such as board@example.com or "Planboard <board@example.com>"`)
)

// ParseServer reads the settings --smtp-url and --mail-from. With neither, it returns nil.
func ParseServer(smtpURL, from string) (*Server, error) {
	switch {
	case smtpURL == "" && from == "":
		return nil, nil
	case smtpURL == "":
		return nil, errors.New("--mail-from needs --smtp-url, such as smtp://127.0.0.1:1025")
	}
	address, err := url.Parse(smtpURL)
	if err != nil || address.Hostname() == "" || address.Path != "" && address.Path != "/" || address.Fragment != "" {
		return nil, errURL
	}
	s := &Server{host: address.Hostname(), user: address.User, wrapped: address.Scheme == "smtps"}
	usualPort, known := map[string]string{"smtp": "25", "smtps": "465"}[address.Scheme]
	port, err := strconv.ParseUint(cmp.Or(address.Port(), usualPort), 10, 16)
	plain := address.RawQuery == "tls=off" && !s.wrapped
	if !known || err != nil || port == 0 || address.RawQuery != "" && !plain {
		return nil, errURL
	}
	s.port, s.upgrade = int(port), gomail.TLSMandatory
	if plain || s.wrapped || isLoopback(s.host) {
		s.upgrade = gomail.NoTLS
	}
	if s.from, err = netmail.ParseAddress(from); err != nil {
		return nil, errFrom
	}
	return s, nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}

// submit hands one message over, on a connection of its own that ends with ctx.
func (s *Server) submit(ctx context.Context, message *gomail.Msg) error {
	ctx, hangUp := context.WithTimeout(ctx, notify.SendTime)
	defer hangUp()
	dial := func(dialing context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(dialing, network, address)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, func() { _ = conn.Close() })
		if s.wrapped {
			return tls.Client(conn, &tls.Config{ServerName: s.host}), nil
		}
		return conn, nil
	}
	options := []gomail.Option{gomail.WithPort(s.port), gomail.WithTLSPolicy(s.upgrade), gomail.WithDialContextFunc(dial), gomail.WithTimeout(notify.SendTime)}
	if s.user != nil {
		// By now the line is encrypted, or is local, or the operator has said that it need not be.
		mechanisms := gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlainNoEnc, gomail.SMTPAuthLoginNoEnc)
		password, _ := s.user.Password()
		options = append(options, mechanisms, gomail.WithUsername(s.user.Username()), gomail.WithPassword(password))
	}
	client, err := gomail.NewClient(s.host, options...)
	if err == nil {
		err = client.DialAndSendWithContext(ctx, message)
	}
	if message.IsDelivered() { // a failure to say goodbye must not send it again
		return nil
	}
	return err
}
