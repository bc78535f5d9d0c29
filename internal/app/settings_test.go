package app_test

import (
	"testing"
	"time"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/app"
)

func settingsOf(t *testing.T, environment map[string]string, args ...string) (app.Settings, error) {
	var settings app.Settings
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	settings.Bind(flags)
	require.NoError(t, flags.Parse(args))
	err := settings.ReadEnvironment(flags, func(name string) string { return environment[name] })
	return settings, err
}

func TestSettings(t *testing.T) {
	settings, err := settingsOf(t, map[string]string{
		"SB_LISTEN": "127.0.0.1:1", "SB_API_KEYS": "a, b,\r", "SB_ALLOW_ONLY": "TRUE\r", "SB_AUTH": "Gateway",
		"SB_RETAIN_AGE": "90d", "SB_RETAIN_SIZE": "2 GB",
	}, "--listen", "127.0.0.1:2")
	require.NoError(t, err)
	assert.Equal(t, "127.0.0.1:2", settings.Listen, "a flag wins")
	assert.Equal(t, []string{"a", "b"}, settings.APIKeys)
	assert.True(t, settings.AllowOnly)
	assert.Equal(t, 90*24*time.Hour, settings.RetainAge)
	assert.EqualValues(t, 2_000_000_000, settings.RetainSize)
}

func TestBadSettingIsNamed(t *testing.T) {
	for name, value := range map[string]string{
		"SB_POOL_SIZE": "many", "SB_QUEUE_SIZE": "-1", "SB_AUTH": "none", "SB_RETAIN_AGE": "soon", "SB_RATE_LIMIT": "NaN", "SB_READ_KEYS": "key",
		"SB_SURFACE_SIZE": "1GB", "SB_TENANT": "../x", "SB_TENANT_HEADER": "X Tenant",
	} {
		_, err := settingsOf(t, map[string]string{"SB_API_KEYS": "key", name: value})
		assert.ErrorContains(t, err, name)
	}
}

func TestBadTenantKeysAreNamedAndNotShown(t *testing.T) {
	for value, cause := range map[string]string{
		"s3cret": "entry 1 of SB_TENANT_KEYS", "a=b,acme=": "entry 2", "S3cret=acme": "a to z", "a=s3cret,b=s3cret": "one tenant", "a=key": "SB_API_KEYS",
	} {
		_, err := settingsOf(t, map[string]string{"SB_API_KEYS": "key", "SB_TENANT_KEYS": value})
		require.ErrorContains(t, err, cause)
		assert.NotContains(t, err.Error(), "3cret")
	}
	_, err := settingsOf(t, map[string]string{"SB_TENANT_KEYS": "acme = a2V5==, acme=second\r", "SB_TENANT_READ_KEYS": "acme=public"})
	assert.NoError(t, err)
}
