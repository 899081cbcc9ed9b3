package kinds

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
)

// Signed reports whether a webhook comes from someone who knows the secret. With no secret, none does.
func Signed(kind string, header http.Header, body []byte, secret string) bool {
	if secret == "" {
		return false
	}
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	signature := hex.EncodeToString(mac.Sum(nil))
	switch kind {
	case GitHub:
		return same(header.Get("X-Hub-Signature-256"), "sha256="+signature)
	case GitLab: // sends the secret itself
		return same(header.Get("X-Gitlab-Token"), secret)
	case Gitea:
		return same(cmp.Or(header.Get("X-Gitea-Signature"), header.Get("X-Forgejo-Signature")), signature)
	}
	return false
}

// same compares hashes, so that its time does not tell even the secret's length.
func same(a, b string) bool {
	hashA, hashB := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return hmac.Equal(hashA[:], hashB[:])
}
