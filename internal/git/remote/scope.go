package remote

import "net/url"

// StoredOnly returns the credentials for a server that the user has not named. Of the logins, only the lines of
// .git-credentials and a GitHub App remain, because each says which server it is for.
func (c Credentials) StoredOnly() Credentials {
	c.only = func(repo *url.URL, urlUser string) (login, error) {
		for _, s := range append(c.sources(), c.home(".")) {
			if l, err := s.storedLogin(repo, urlUser); err != nil || l.origin != "" {
				return l, err
			}
		}
		return login{}, nil
	}
	return c
}

// WithLogin returns the credentials with the login of a URL in place of every other.
func (c Credentials) WithLogin(user *url.Userinfo) Credentials {
	password, _ := user.Password()
	c.only = func(*url.URL, string) (login, error) { return login{user.Username(), password, "the URL"}, nil }
	return c
}
