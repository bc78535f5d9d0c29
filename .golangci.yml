version: "2"

run:
  build-tags: [integration]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - modernize
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
  settings:
    modernize:
      # The first flags loops that write to their items; the second, a test's short strings.
      disable: [slicesbackward, stringsbuilder]
    misspell:
      # German and Spanish for "author", which pages are searched for.
      ignore-rules: [autor]
    nolintlint:
      require-explanation: true
      require-specific: true
    forbidigo:
      forbid:
        - pattern: ^time\.(Now|Since|Until|After|Sleep|Tick|NewTimer|NewTicker)$
          msg: a pure package reads no clock
    depguard:
      rules:
        base:
          files: ["**/internal/{page,text}/**", "!$test"]
          list-mode: lax
          allow: [semantic-browser/internal/text]
          deny:
            - { pkg: semantic-browser, desc: page and text import nothing else of ours }
        pure:
          files: ["**/internal/{analyze,read,surface}/**", "!$test"]
          list-mode: lax
          allow:
            - semantic-browser/internal/page
            - semantic-browser/internal/text
            - semantic-browser/internal/analyze
            - semantic-browser/internal/read
            - semantic-browser/internal/surface
          deny:
            - { pkg: semantic-browser, desc: "a pure package needs no browser, store or service, and its models come in as values" }
            - { pkg: net$, desc: a pure package stays off the network }
            - { pkg: net/http, desc: a pure package stays off the network }
            - { pkg: github.com/chromedp, desc: a pure package needs no browser }
        browse:
          files: ["**/internal/browse/**", "!$test"]
          deny:
            - { pkg: semantic-browser/internal/store, desc: adapters do not know one another }
            - { pkg: semantic-browser/internal/index, desc: adapters do not know one another }
        store:
          files: ["**/internal/store/**", "!$test"]
          deny:
            - { pkg: semantic-browser/internal/browse, desc: adapters do not know one another }
            - { pkg: semantic-browser/internal/index, desc: adapters do not know one another }
        index:
          files: ["**/internal/index/**", "!$test"]
          deny:
            - { pkg: semantic-browser/internal/browse, desc: adapters do not know one another }
            - { pkg: semantic-browser/internal/store, desc: adapters do not know one another }
        adapters:
          files: ["**/internal/{browse,index,limit,model,receipt,store,tenant}/**", "!$test"]
          deny:
            - { pkg: semantic-browser/internal/service, desc: adapters lie below the service }
            - { pkg: semantic-browser/internal/crawl, desc: adapters lie below the service }
            - { pkg: semantic-browser/internal/front, desc: adapters lie below the front ends }
        front:
          files: ["**/internal/front/**", "!$test"]
          deny:
            - { pkg: semantic-browser/internal/browse, desc: front ends go through the service }
            - { pkg: semantic-browser/internal/store, desc: front ends go through the service }
            - { pkg: semantic-browser/internal/index/, desc: front ends go through the service }
        generated-types:
          files: ["**/internal/**", "!**/internal/{app,front}/**", "!$test"]
          deny:
            - { pkg: semantic-browser/internal/front, desc: generated types stay in the front ends }
            - { pkg: semantic-browser/client, desc: generated types stay in clients }
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path-except: internal/(analyze|page|read|surface|text)/
      - linters: [forbidigo]
        path: _test\.go

formatters:
  enable: [gofumpt, gci]
  settings:
    gofumpt:
      module-path: semantic-browser
    gci:
      sections: [standard, default, localmodule]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
