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
    nolintlint:
      require-explanation: true
      require-specific: true
    forbidigo:
      forbid:
        - pattern: ^time\.(Now|Since|Until|After|Sleep|Tick|NewTimer|NewTicker)$
          msg: a pure package reads no clock
    depguard:
      rules:
        page:
          files: ["**/internal/page/**", "!$test"]
          deny:
            - { pkg: semantic-browser, desc: page imports nothing of ours }
        pure:
          files:
            - "**/internal/{analyze,artifact,charset,cite,contract,diff,export,markdown,passage,runevent,segment,sentence,surface,wall}/**"
            - "!$test"
          deny:
            - { pkg: net$, desc: a pure package stays off the network }
            - { pkg: net/http, desc: a pure package stays off the network }
            - { pkg: github.com/chromedp, desc: a pure package needs no browser }
            - { pkg: semantic-browser/internal/browse, desc: a pure package needs no browser }
            - { pkg: semantic-browser/internal/egress, desc: a pure package stays off the network }
            - { pkg: semantic-browser/internal/fetch, desc: a pure package stays off the network }
            - { pkg: semantic-browser/internal/store, desc: a pure package needs no store }
            - { pkg: semantic-browser/internal/service, desc: a pure package needs no service }
        browse:
          files: ["**/internal/{browse,egress,fetch}/**", "!$test"]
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
          files: ["**/internal/{browse,egress,fetch,index,store}/**", "!$test"]
          deny:
            - { pkg: semantic-browser/internal/service, desc: adapters lie below the service }
            - { pkg: semantic-browser/internal/crawl, desc: adapters lie below the service }
            - { pkg: semantic-browser/internal/mcp, desc: adapters lie below the front ends }
            - { pkg: semantic-browser/internal/console, desc: adapters lie below the front ends }
        front-ends:
          files: ["**/internal/{console,httpapi,mcp}/**", "!$test"]
          deny:
            - { pkg: semantic-browser/internal/browse, desc: front ends go through the service }
            - { pkg: semantic-browser/internal/store, desc: front ends go through the service }
            - { pkg: semantic-browser/internal/index/, desc: front ends go through the service }
        generated-types:
          files: ["**/internal/**", "!**/internal/{app,httpapi}/**", "!$test"]
          deny:
            - { pkg: semantic-browser/internal/httpapi, desc: generated types stay in the HTTP front end }
            - { pkg: semantic-browser/client, desc: generated types stay in clients }
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path-except: internal/(analyze|artifact|charset|cite|contract|diff|export|markdown|page|passage|runevent|segment|sentence|surface|wall)/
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
