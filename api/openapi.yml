openapi: 3.1.0
info:
  title: Semantic Browser
  version: 1.0.0
  description: |
    Reads the web for agents and keeps the receipts. A span is `[start, end)` in Unicode code
    points of a snapshot's `rendered.text`. Every error is `{code, message, details}`.
    An unknown field of a JSON request, or parameter of a search or an upload, is accepted,
    and named by `field_ignored` in the reply's `diagnostics`.
    `/v2` serves Firecrawl's v2 API: scrape, batch scrape, crawl, map and parse. docs/firecrawl.md lists what works.
servers:
  - url: /
security:
  - ApiKeyAuth: []
  - BearerAuth: []

tags:
  - { name: Pages, description: "Capture, analyse and export pages." }
  - { name: Agents, description: "Read within a budget, and check quotes." }
  - { name: Tabs, description: "Keep a page open, and act on it." }
  - { name: Search, description: "Index pages and search them." }
  - { name: Crawls, description: "Keep whole sites indexed." }
  - { name: Surface, description: "What an application's user sees." }
  - { name: Artifacts, description: "Web apps that a model streams." }
  - { name: Admin, description: "Probes and this contract." }

paths:
  /v1/browse:
    post:
      operationId: browseAndDissect
      tags: [Pages]
      summary: Capture a page, analyse it, and index it if asked
      description: A site's own 404 or 500 is data in a 200. So is a failing index, which catches up later.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/BrowseRequest" } } }
      responses:
        "200":
          description: The outcome of each step.
          content: { application/json: { schema: { $ref: "#/components/schemas/BrowseReply" } } }
        "429": { $ref: "#/components/responses/Busy" }
        default: { $ref: "#/components/responses/Failure" }

  /v1/snapshot:
    post:
      operationId: snapshotOnly
      tags: [Pages]
      summary: Capture a page
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/SnapshotRequest" } } }
      responses:
        "200":
          description: The capture.
          content: { application/json: { schema: { $ref: "#/components/schemas/SnapshotReply" } } }
        "429": { $ref: "#/components/responses/Busy" }
        default: { $ref: "#/components/responses/Failure" }

  /v1/snapshots/{id}:
    get:
      operationId: getSnapshot
      tags: [Pages]
      summary: Get a stored snapshot, or a page's latest
      parameters: [{ $ref: "#/components/parameters/Id" }]
      responses:
        "200":
          description: The snapshot as it was captured.
          content: { application/json: { schema: { $ref: "#/components/schemas/Snapshot" } } }
        default: { $ref: "#/components/responses/Failure" }

  /v1/analyze:
    post:
      operationId: analyzeSnapshot
      tags: [Pages]
      summary: Analyse a stored or posted snapshot
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/AnalyzeRequest" } } }
      responses:
        "200":
          description: The analysis.
          content: { application/json: { schema: { $ref: "#/components/schemas/Analysis" } } }
        default: { $ref: "#/components/responses/Failure" }

  /v1/export:
    get:
      operationId: exportArtifacts
      tags: [Pages]
      summary: Download one artifact of a stored page
      parameters:
        - { name: pageId, in: query, required: true, description: "A page id, for its latest snapshot, or a snapshot id.", schema: { type: string } }
        - name: format
          in: query
          required: true
          schema: { type: string, enum: [snapshot.html, snapshot.text, analysis.json, summary.md, tables.csv] }
        - name: bom
          in: query
          description: Begins `tables.csv` with a byte order mark, without which Excel misreads accents.
          schema: { type: boolean, default: false }
      responses:
        "200":
          description: An attachment in UTF-8. HTML is sandboxed.
          content:
            text/html: { schema: { type: string } }
            text/plain: { schema: { type: string } }
            application/json: { schema: { $ref: "#/components/schemas/Analysis" } }
            text/markdown: { schema: { type: string } }
            text/csv: { schema: { type: string } }
        default: { $ref: "#/components/responses/Failure" }

  /v1/pages/{id}/snapshots:
    get:
      operationId: listSnapshots
      tags: [Pages]
      summary: List a page's snapshots, newest first
      parameters:
        - $ref: "#/components/parameters/Id"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Offset"
      responses:
        "200":
          description: The page's history.
          content: { application/json: { schema: { $ref: "#/components/schemas/History" } } }
        default: { $ref: "#/components/responses/Failure" }

  /v1/pages/{id}/changes:
    get:
      operationId: getChanges
      tags: [Pages]
      summary: Compare two snapshots of a page
      parameters:
        - $ref: "#/components/parameters/Id"
        - { name: from, in: query, description: "A snapshot id. Default: the one before `to`, or `to` itself if it is the first.", schema: { type: string } }
        - { name: to, in: query, description: "A snapshot id. Default: the latest.", schema: { type: string } }
      responses:
        "200":
          description: The blocks that differ.
          content: { application/json: { schema: { $ref: "#/components/schemas/Changes" } } }
        default: { $ref: "#/components/responses/Failure" }

  /v1/read:
    post:
      operationId: read
      tags: [Agents]
      summary: Read a page's main content as Markdown
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/ReadRequest" } } }
      responses:
        "200":
          description: As much as fits the budget.
          content: { application/json: { schema: { $ref: "#/components/schemas/ReadReply" } } }
        "429": { $ref: "#/components/responses/Busy" }
        default: { $ref: "#/components/responses/Failure" }

  /v1/documents:
    post:
      operationId: readDocument
      tags: [Agents]
      summary: Store a posted file, and read it as /v1/read does
      description: |
        Files with the same name are the same page, so a revised file has a history. The page is marked
        as posted, and is never taken for a site's. Get further parts from /v1/read, by the cursor.
      parameters:
        - name: name
          in: query
          description: "The file's name, such as `report.docx`. Without one, files with the same content are the same page."
          schema: { type: string, maxLength: 255 }
        - { name: index, in: query, description: Also makes the file searchable., schema: { type: boolean } }
        - { name: maxChars, in: query, schema: { type: integer, minimum: 1, default: 40000 } }
        - { name: query, in: query, schema: { type: string } }
        - { name: blockIds, in: query, schema: { type: boolean } }
        - { name: dropLinks, in: query, schema: { type: boolean } }
        - { name: dropImages, in: query, schema: { type: boolean } }
        - { name: listLinks, in: query, schema: { type: boolean } }
        - { name: scope, in: query, schema: { $ref: "#/components/schemas/Scope" } }
        - { name: include, in: query, schema: { $ref: "#/components/schemas/Selectors" } }
        - { name: exclude, in: query, schema: { $ref: "#/components/schemas/Selectors" } }
      requestBody:
        required: true
        content: { application/octet-stream: { schema: { type: string, format: binary } } }
      responses:
        "200":
          description: As much as fits the budget.
          content: { application/json: { schema: { $ref: "#/components/schemas/ReadReply" } } }
        "429": { $ref: "#/components/responses/Busy" }
        default: { $ref: "#/components/responses/Failure" }

  /v1/citations:
    post:
      operationId: checkCitations
      tags: [Agents]
      summary: Check quotes against a stored snapshot
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/CitationsRequest" } } }
      responses:
        "200":
          description: A result for each quote, in order.
          content: { application/json: { schema: { $ref: "#/components/schemas/CitationsReply" } } }
        default: { $ref: "#/components/responses/Failure" }

  /v1/support:
    post:
      operationId: checkSupport
      tags: [Agents]
      summary: Judge statements, or a whole answer, by their sources
      description: A verdict is a model's opinion, and no proof.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/SupportRequest" } } }
      responses:
        "200":
          description: A result for each statement, in order.
          content: { application/json: { schema: { $ref: "#/components/schemas/SupportReply" } } }
        "429": { $ref: "#/components/responses/Busy" }
        default: { $ref: "#/components/responses/Failure" }

  /.well-known/jwks.json:
    get:
      operationId: getReceiptKeys
      tags: [Agents]
      summary: The public keys of receipts, past and present
      security: []
      responses:
        "200":
          description: A JWK set (RFC 7517).
          content: { application/json: { schema: { $ref: "#/components/schemas/KeySet" } } }
        default: { $ref: "#/components/responses/Failure" }

  /v1/contracts/check:
    post:
      operationId: checkContract
      tags: [Agents]
      summary: Hold a page to a UI contract
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/ContractRequest" } } }
      responses:
        "200":
          description: The violations, if any.
          content: { application/json: { schema: { $ref: "#/components/schemas/ContractReply" } } }
        "429": { $ref: "#/components/responses/Busy" }
        default: { $ref: "#/components/responses/Failure" }

  /v1/tabs:
    post:
      operationId: openTab
      tags: [Tabs]
      summary: Load a page and keep it open
      description: The tab is its opener's alone. It stays open when one of the visit's actions fails, and the error's `details` name it.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/TabRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/TabState" }
        "422": { $ref: "#/components/responses/ActionFailed" }
        "429": { $ref: "#/components/responses/Busy" }
        default: { $ref: "#/components/responses/Failure" }

  /v1/tabs/{id}:
    delete:
      operationId: closeTab
      tags: [Tabs]
      summary: Close a tab
      parameters: [{ $ref: "#/components/parameters/Id" }]
      responses:
        "204": { description: "It is gone, with its cookies." }
        default: { $ref: "#/components/responses/Failure" }

  /v1/tabs/{id}/actions:
    post:
      operationId: actInTab
      tags: [Tabs]
      summary: Run actions in a tab, or with none look at it again
      description: A tab that was closed is 404, and one that was lost is 410 `tab_lost`. `details.reason` says why.
      parameters: [{ $ref: "#/components/parameters/Id" }]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/ActRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/TabState" }
        "422": { $ref: "#/components/responses/ActionFailed" }
        "429": { $ref: "#/components/responses/Busy" }
        default: { $ref: "#/components/responses/Failure" }

  /v1/tabs/{id}/snapshot:
    post:
      operationId: snapshotTab
      tags: [Tabs]
      summary: Store a tab's page as it stands
      parameters: [{ $ref: "#/components/parameters/Id" }]
      responses:
        "200":
          description: The capture. The tab goes on working.
          content: { application/json: { schema: { $ref: "#/components/schemas/SnapshotReply" } } }
        "429": { $ref: "#/components/responses/Busy" }
        default: { $ref: "#/components/responses/Failure" }

  /v1/index:
    post:
      operationId: indexAnalysis
      tags: [Search]
      summary: Put an analysis in place of its page's documents
      description: If the index is down the reply is 502, and the page is still indexed when it is back.
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/IndexRequest" } } }
      responses:
        "200":
          description: What was written.
          content: { application/json: { schema: { $ref: "#/components/schemas/IndexResult" } } }
        default: { $ref: "#/components/responses/Failure" }

  /v1/pages:
    get:
      operationId: queryPages
      tags: [Search]
      summary: Search pages by title and body
      parameters:
        - $ref: "#/components/parameters/Text"
        - $ref: "#/components/parameters/Collection"
        - $ref: "#/components/parameters/Facets"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Offset"
        - $ref: "#/components/parameters/PageFilter"
        - $ref: "#/components/parameters/Host"
        - $ref: "#/components/parameters/Label"
        - $ref: "#/components/parameters/Lang"
        - $ref: "#/components/parameters/After"
        - $ref: "#/components/parameters/Before"
        - $ref: "#/components/parameters/URLPrefix"
        - $ref: "#/components/parameters/Match"
      responses:
        "200":
          description: The hits.
          content: { application/json: { schema: { $ref: "#/components/schemas/PageHits" } } }
        default: { $ref: "#/components/responses/Failure" }

  /v1/pages/{id}:
    get:
      operationId: getPage
      tags: [Search]
      summary: Get one indexed page
      parameters:
        - $ref: "#/components/parameters/Id"
        - $ref: "#/components/parameters/Collection"
      responses:
        "200":
          description: The page's document.
          content: { application/json: { schema: { $ref: "#/components/schemas/PageDoc" } } }
        default: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: deletePage
      tags: [Pages]
      summary: Delete a page's snapshots, and its documents in every collection
      parameters: [{ $ref: "#/components/parameters/Id" }]
      responses:
        "204": { description: It is gone. }
        default: { $ref: "#/components/responses/Failure" }

  /v1/segments:
    get:
      operationId: querySegments
      tags: [Search]
      summary: Search main blocks
      parameters:
        - $ref: "#/components/parameters/Text"
        - $ref: "#/components/parameters/Collection"
        - $ref: "#/components/parameters/Facets"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Offset"
        - $ref: "#/components/parameters/PageFilter"
        - $ref: "#/components/parameters/Host"
        - $ref: "#/components/parameters/Label"
        - $ref: "#/components/parameters/Lang"
        - $ref: "#/components/parameters/After"
        - $ref: "#/components/parameters/Before"
        - { name: kind, in: query, schema: { $ref: "#/components/schemas/BlockKind" } }
        - { name: entity, in: query, description: The id or name of an entity that the block mentions., schema: { type: string } }
        - $ref: "#/components/parameters/URLPrefix"
        - $ref: "#/components/parameters/Match"
      responses:
        "200":
          description: The hits.
          content: { application/json: { schema: { $ref: "#/components/schemas/SegmentHits" } } }
        default: { $ref: "#/components/responses/Failure" }

  /v1/tables:
    get:
      operationId: queryTables
      tags: [Search]
      summary: Search tables
      parameters:
        - $ref: "#/components/parameters/Text"
        - $ref: "#/components/parameters/Collection"
        - $ref: "#/components/parameters/Facets"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Offset"
        - $ref: "#/components/parameters/PageFilter"
        - $ref: "#/components/parameters/Host"
        - $ref: "#/components/parameters/Label"
        - $ref: "#/components/parameters/Lang"
        - $ref: "#/components/parameters/After"
        - $ref: "#/components/parameters/Before"
        - $ref: "#/components/parameters/URLPrefix"
        - $ref: "#/components/parameters/Match"
      responses:
        "200":
          description: The hits.
          content: { application/json: { schema: { $ref: "#/components/schemas/TableHits" } } }
        default: { $ref: "#/components/responses/Failure" }

  /v1/entities:
    get:
      operationId: queryEntities
      tags: [Search]
      summary: Search entities, counted over all indexed pages
      parameters:
        - $ref: "#/components/parameters/Text"
        - $ref: "#/components/parameters/Collection"
        - $ref: "#/components/parameters/Facets"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Offset"
        - { name: type, in: query, schema: { $ref: "#/components/schemas/EntityType" } }
      responses:
        "200":
          description: The hits.
          content: { application/json: { schema: { $ref: "#/components/schemas/EntityHits" } } }
        default: { $ref: "#/components/responses/Failure" }

  /v1/crawls:
    post:
      operationId: startCrawl
      tags: [Crawls]
      summary: Start a crawl, which stores and indexes each page
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/CrawlRequest" } } }
      responses:
        "202": { $ref: "#/components/responses/CrawlState" }
        default: { $ref: "#/components/responses/Failure" }
    get:
      operationId: listCrawls
      tags: [Crawls]
      summary: List crawls, newest first
      parameters:
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Offset"
      responses:
        "200":
          description: The crawls.
          content: { application/json: { schema: { $ref: "#/components/schemas/CrawlList" } } }
        default: { $ref: "#/components/responses/Failure" }

  /v1/crawls/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      operationId: getCrawl
      tags: [Crawls]
      summary: Get a crawl's status and counts
      responses:
        "200": { $ref: "#/components/responses/CrawlState" }
        default: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: cancelCrawl
      tags: [Crawls]
      summary: Cancel a crawl
      responses:
        "200": { $ref: "#/components/responses/CrawlState" }
        default: { $ref: "#/components/responses/Failure" }

  /v1/crawls/{id}/pages:
    get:
      operationId: listCrawlPages
      tags: [Crawls]
      summary: List what became of each URL
      parameters:
        - $ref: "#/components/parameters/Id"
        - { name: state, in: query, schema: { $ref: "#/components/schemas/CrawlPageState" } }
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 1000, default: 1000 } }
        - $ref: "#/components/parameters/Offset"
      responses:
        "200":
          description: The URLs, in the order of their discovery.
          content: { application/json: { schema: { $ref: "#/components/schemas/CrawlPageList" } } }
        default: { $ref: "#/components/responses/Failure" }

  /v1/crawls/{id}/export:
    get:
      operationId: exportCrawl
      tags: [Crawls]
      summary: Download what became of every URL
      parameters: [{ $ref: "#/components/parameters/Id" }]
      responses:
        "200":
          description: All the URLs, however many, in the order of their discovery.
          content: { application/json: { schema: { $ref: "#/components/schemas/CrawlPageList" } } }
        default: { $ref: "#/components/responses/Failure" }

  /v1/crawls/{id}/markdown:
    get:
      operationId: exportCrawlMarkdown
      tags: [Crawls]
      summary: Download a whole site as Markdown
      parameters: [{ $ref: "#/components/parameters/Id" }]
      responses:
        "200":
          description: |
            One CrawlDocument a line, for each page that is added, changed or unchanged so far, in the order of
            their discovery. If the server fails part of the way, it breaks the connection.
          content: { application/x-ndjson: { schema: { $ref: "#/components/schemas/CrawlDocument" } } }
        # With a default, the Go client would take the lines for a failure's JSON.
        4XX: { $ref: "#/components/responses/Failure" }
        5XX: { $ref: "#/components/responses/Failure" }

  /v1/crawls/{id}/prune:
    post:
      operationId: pruneCrawl
      tags: [Crawls]
      summary: Take the removed pages of a site's last crawl out of the index
      parameters: [{ $ref: "#/components/parameters/Id" }]
      responses:
        "200": { $ref: "#/components/responses/CrawlState" }
        default: { $ref: "#/components/responses/Failure" }

  /v1/crawls/{id}/repeat:
    post:
      operationId: repeatCrawl
      tags: [Crawls]
      summary: Start a crawl with the same request and secrets, but no schedule
      parameters: [{ $ref: "#/components/parameters/Id" }]
      responses:
        "202": { $ref: "#/components/responses/CrawlState" }
        default: { $ref: "#/components/responses/Failure" }

  /v1/crawls/{id}/events:
    get:
      operationId: streamCrawlEvents
      tags: [Crawls]
      summary: Follow a crawl's events until it ends
      parameters:
        - $ref: "#/components/parameters/Id"
        - { name: Last-Event-ID, in: header, description: The last event seen., schema: { type: string } }
      responses:
        "200":
          description: Server-sent events. Each has a RunEvent as its data, and that event's sequence as its id.
          content: { text/event-stream: { schema: { $ref: "#/components/schemas/ServerSentEvent" } } }
        default: { $ref: "#/components/responses/Failure" }

  /v1/crawls/{id}/view:
    get:
      operationId: getCrawlView
      tags: [Crawls]
      summary: Get a crawl's events as a bounded view
      parameters: [{ $ref: "#/components/parameters/Id" }]
      responses:
        "200":
          description: The view.
          content: { application/json: { schema: { $ref: "#/components/schemas/RunView" } } }
        default: { $ref: "#/components/responses/Failure" }

  /v1/crawls/{id}/actions/{actionId}:
    post:
      operationId: resolveCrawlAction
      tags: [Crawls]
      summary: Answer a login wall or bot challenge
      parameters:
        - $ref: "#/components/parameters/Id"
        - { name: actionId, in: path, required: true, schema: { type: string } }
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [decision]
              properties:
                decision: { type: string, enum: [retry, skip] }
      responses:
        "200": { $ref: "#/components/responses/CrawlState" }
        default: { $ref: "#/components/responses/Failure" }

  /v1/schedules:
    get:
      operationId: listSchedules
      tags: [Crawls]
      summary: List the crawls that repeat, newest first
      parameters:
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Offset"
      responses:
        "200":
          description: The schedules.
          content: { application/json: { schema: { $ref: "#/components/schemas/ScheduleList" } } }
        default: { $ref: "#/components/responses/Failure" }

  /v1/schedules/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    delete:
      operationId: deleteSchedule
      tags: [Crawls]
      summary: End a schedule
      responses:
        "204": { description: It is gone. A crawl of it that is running goes on. }
        default: { $ref: "#/components/responses/Failure" }

  /v1/map:
    post:
      operationId: mapSite
      tags: [Crawls]
      summary: List a site's URLs from its sitemaps and links, and store nothing
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/MapRequest" } } }
      responses:
        "200":
          description: The URLs. `map_truncated` or `map_incomplete` says if there may be more.
          content: { application/json: { schema: { $ref: "#/components/schemas/SiteMap" } } }
        "429": { $ref: "#/components/responses/Busy" }
        default: { $ref: "#/components/responses/Failure" }

  /v1/surface/accept:
    post:
      operationId: acceptSurface
      tags: [Surface]
      summary: Judge a Semantic Surface snapshot, and render its digest
      parameters:
        - { name: sessionId, in: query, description: "Keeps the snapshot for 24 hours, for this key and session.", schema: { type: string, maxLength: 512 } }
        - { name: surfaceRevision, in: query, description: Must equal the snapshot's revision., schema: { type: string } }
        - { name: maxBytes, in: query, description: "The digest's budget, of 64 bytes or more.", schema: { type: integer, minimum: 1, default: 2048 } }
        - { name: maxTextLength, in: query, description: Shortens each label and text to so many characters., schema: { type: integer, minimum: 1 } }
        - { name: includeResourceRefs, in: query, schema: { type: boolean, default: false } }
        - { name: fullSnapshotTool, in: query, description: The tool that the digest names for reading the whole snapshot., schema: { type: string } }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Surface" } } }
      responses:
        "200":
          description: Accepted, perhaps with warnings.
          content: { application/json: { schema: { $ref: "#/components/schemas/SurfaceVerdict" } } }
        "422":
          description: Rejected, with the code `surface_rejected`.
          content: { application/json: { schema: { $ref: "#/components/schemas/SurfaceVerdict" } } }
        default: { $ref: "#/components/responses/Failure" }

  /v1/surface:
    get:
      operationId: getSurface
      tags: [Surface]
      summary: Get a session's last accepted snapshot
      parameters:
        - { name: sessionId, in: query, required: true, schema: { type: string, maxLength: 512 } }
      responses:
        "200":
          description: The snapshot as it was sent.
          content: { application/json: { schema: { $ref: "#/components/schemas/Surface" } } }
        default: { $ref: "#/components/responses/Failure" }

  /v1/surface/derive:
    post:
      operationId: deriveSurface
      tags: [Surface]
      summary: Make a Surface from any page
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/DeriveRequest" } } }
      responses:
        "200":
          description: The Surface and its digest.
          content: { application/json: { schema: { $ref: "#/components/schemas/DeriveReply" } } }
        "429": { $ref: "#/components/responses/Busy" }
        default: { $ref: "#/components/responses/Failure" }

  /v1/artifacts:
    post:
      operationId: createArtifact
      tags: [Artifacts]
      summary: Turn a Streaming Artifact Protocol stream into files with a URL
      requestBody:
        required: true
        content: { text/plain: { schema: { type: string } } }
      responses:
        "200":
          description: |
            The stored artifact. With `Accept: text/event-stream`, the events `file`, `thought` and
            `action` as each closes, and then `artifact` or `error`.
          content:
            application/json: { schema: { $ref: "#/components/schemas/Artifact" } }
            text/event-stream: { schema: { $ref: "#/components/schemas/ServerSentEvent" } }
        default: { $ref: "#/components/responses/Failure" }

  /v1/artifacts/prompt:
    get:
      operationId: getArtifactPrompt
      tags: [Artifacts]
      summary: Get the system prompt that asks a model for the format
      responses:
        "200":
          description: The prompt.
          content: { text/plain: { schema: { type: string } } }
        default: { $ref: "#/components/responses/Failure" }

  /v1/artifacts/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      operationId: getArtifact
      tags: [Artifacts]
      summary: Describe a stored artifact
      responses:
        "200":
          description: The artifact.
          content: { application/json: { schema: { $ref: "#/components/schemas/Artifact" } } }
        default: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: deleteArtifact
      tags: [Artifacts]
      summary: Delete an artifact and its preview
      responses:
        "204": { description: It is gone. }
        default: { $ref: "#/components/responses/Failure" }

  /v1/artifacts/{id}/zip:
    get:
      operationId: zipArtifact
      tags: [Artifacts]
      summary: Download an artifact's files
      parameters: [{ $ref: "#/components/parameters/Id" }]
      responses:
        "200":
          description: A zip archive.
          content: { application/zip: { schema: { type: string, format: binary } } }
        default: { $ref: "#/components/responses/Failure" }

  /v1/whoami:
    get:
      operationId: whoAmI
      tags: [Admin]
      summary: Say which tenant the caller is
      description: Everything that is stored belongs to one tenant. To any other its id is as unknown as one that never was.
      responses:
        "200":
          description: The caller.
          content: { application/json: { schema: { $ref: "#/components/schemas/Caller" } } }
        default: { $ref: "#/components/responses/Failure" }

  /v1/health:
    get:
      operationId: health
      tags: [Admin]
      summary: Say that the process is alive
      security: []
      responses:
        "200":
          description: Alive.
          content: { application/json: { schema: { $ref: "#/components/schemas/Health" } } }
        default: { $ref: "#/components/responses/Failure" }

  /v1/ready:
    get:
      operationId: ready
      tags: [Admin]
      summary: Check the browser, the store and the index
      security: []
      responses:
        "200":
          description: Each can serve.
          content: { application/json: { schema: { $ref: "#/components/schemas/Readiness" } } }
        "503":
          description: One cannot.
          content: { application/json: { schema: { $ref: "#/components/schemas/Readiness" } } }
        default: { $ref: "#/components/responses/Failure" }

  /openapi.yml:
    get:
      operationId: getContract
      tags: [Admin]
      summary: Get this document
      security: []
      responses:
        "200":
          description: The contract.
          content: { text/yaml: {} }
        default: { $ref: "#/components/responses/Failure" }

components:
  securitySchemes:
    ApiKeyAuth: { type: apiKey, in: header, name: X-API-Key }
    BearerAuth: { type: http, scheme: bearer }

  parameters:
    Id: { name: id, in: path, required: true, schema: { type: string } }
    Text: { name: q, in: query, description: "Words, a question, or a phrase in quotes. Empty matches all.", schema: { type: string } }
    Collection: { name: collection, in: query, description: A collection other than the default., schema: { type: string } }
    Facets:
      name: facets
      in: query
      description: "Fields to count, repeated or parted by commas: host, label, lang, kind, entity, type."
      schema: { type: array, items: { type: string } }
    Limit: { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 200, default: 20 } }
    Offset: { name: offset, in: query, schema: { type: integer, minimum: 0, default: 0 } }
    PageFilter: { name: pageId, in: query, schema: { type: string } }
    Host: { name: host, in: query, description: "A host name, without its subdomains. With a port, only that port.", schema: { type: string } }
    Label: { name: label, in: query, description: "Repeat it to require several, up to 32.", schema: { type: array, items: { type: string } } }
    Lang: { name: lang, in: query, description: "`en` also matches `en-US`.", schema: { type: string, pattern: "^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$", example: en-US } }
    After: { name: after, in: query, description: Captured after this instant., schema: { type: string, format: date-time } }
    Before: { name: before, in: query, description: Captured before this instant., schema: { type: string, format: date-time } }
    URLPrefix: { name: urlPrefix, in: query, description: "Only pages whose address starts so, such as `https://example.com/docs/`.", schema: { type: string } }
    Match: { name: match, in: query, schema: { $ref: "#/components/schemas/MatchMode" } }

  responses:
    Failure:
      description: The request failed. The message names the cause, and what to do about it.
      content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }
    Busy:
      description: A queue, the memory limit, the host's share or the key's rate is used up.
      headers:
        Retry-After: { description: Seconds to wait., schema: { type: integer } }
      content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }
    TabState:
      description: The tab as it stands.
      content: { application/json: { schema: { $ref: "#/components/schemas/Tab" } } }
    ActionFailed:
      description: "With `action_failed`, an action could not be done, and those after it did not run."
      content: { application/json: { schema: { $ref: "#/components/schemas/ActionError" } } }
    CrawlState:
      description: The crawl as it stands.
      content: { application/json: { schema: { $ref: "#/components/schemas/Crawl" } } }

  schemas:
    Error:
      type: object
      required: [code, message]
      properties:
        code: { type: string, description: "Such as `invalid_request`, `destination_refused` or `busy`." }
        message: { type: string }
        details: { type: object }
    ServerSentEvent:
      description: One event of a stream. Its `data` is JSON.
      required: [data]
      properties:
        id: { type: string }
        event: { type: string }
        data: { type: string }
    Span: { type: array, items: { type: integer }, minItems: 2, maxItems: 2, description: "`[start, end)` in code points." }
    Strings: { type: array, items: { type: string } }
    Labels: { type: array, items: { type: string, maxLength: 2048 }, maxItems: 1000, description: "Tags to filter and count by. Each segment repeats them, hence the limits." }
    Grid: { type: array, items: { type: array, items: { type: string } } }
    Diagnostics: { type: array, items: { type: string }, description: "What was cut, skipped or timed out, each as `code: message`." }
    Mode:
      type: string
      enum: [quick, standard, deep]
      description: "`quick` gives blocks, outline, items and summaries; `standard`, the default, adds entities; `deep` adds claims and relations."
    Render:
      type: string
      enum: [always, never, auto]
      description: Whether to use the browser; `auto` does so where plain HTTP seems to miss something. The default is `always` for one page, and `auto` for a crawl.
    Fetcher: { type: string, description: "`browser`, `http`, or `caller` for a posted document." }

    Visit:
      type: object
      description: Which page to load, and how.
      properties:
        url: { type: string, format: uri }
        wait: { $ref: "#/components/schemas/WaitPolicy" }
        headers: { type: object, additionalProperties: { type: string }, description: "Sent to the target's site only; never stored or logged." }
        cookies: { type: array, items: { $ref: "#/components/schemas/Cookie" }, description: Handled as the headers are. }
        scroll:
          description: The most steps to scroll for lazy content. `true` means 20.
          oneOf: [{ type: boolean }, { type: integer, minimum: 0, maximum: 200 }]
        screenshot: { type: boolean }
        viewport:
          type: object
          required: [width, height]
          properties:
            width: { type: integer, minimum: 100, maximum: 4096 }
            height: { type: integer, minimum: 100, maximum: 4096 }
        locale: { type: string, description: A language tag such as `de-CH`. }
        actions: { $ref: "#/components/schemas/Actions" }
    WaitPolicy:
      type: object
      properties:
        strategy: { type: string, enum: [settled, domContentLoaded, networkIdle, selector], default: settled, description: "With a `selector`, the default is `selector`." }
        networkIdleMs: { type: integer, minimum: 0, description: "How long `networkIdle` needs the network to be quiet, by default 500." }
        selector: { type: string, description: The CSS selector that `selector` waits for. }
        maxWaitMs: { type: integer, minimum: 1, default: 15000, description: "Then what has rendered is returned, with `wait_timeout`. Over plain HTTP the default is 30,000. No wait is longer than 120,000." }
    Cookie:
      type: object
      required: [name, value]
      properties:
        name: { type: string }
        value: { type: string }
        domain: { type: string }
        path: { type: string }
    SnapshotRequest:
      allOf:
        - $ref: "#/components/schemas/Visit"
        - type: object
          required: [url]
          properties:
            render: { $ref: "#/components/schemas/Render" }
            storeArtifacts: { type: boolean, default: true, description: "Keeps the snapshot for export, quote checks and history." }
            labels: { $ref: "#/components/schemas/Labels" }
    SnapshotReply:
      type: object
      required: [snapshot]
      properties:
        diagnostics: { $ref: "#/components/schemas/Diagnostics" }
        snapshot: { $ref: "#/components/schemas/Snapshot" }
    BrowseRequest:
      allOf:
        - $ref: "#/components/schemas/SnapshotRequest"
        - type: object
          properties:
            mode: { $ref: "#/components/schemas/Mode" }
            index: { $ref: "#/components/schemas/IndexOptions" }
    BrowseReply:
      type: object
      required: [snapshot, analysis]
      properties:
        snapshot: { $ref: "#/components/schemas/Snapshot" }
        analysis: { $ref: "#/components/schemas/Analysis" }
        index: { $ref: "#/components/schemas/IndexResult" }
        diagnostics: { $ref: "#/components/schemas/Diagnostics" }
    AnalyzeRequest:
      type: object
      description: Give exactly one of `snapshot`, which is not stored, and `snapshotRef`.
      properties:
        snapshot: { $ref: "#/components/schemas/Snapshot" }
        snapshotRef:
          type: object
          properties:
            snapshotId: { type: string }
        mode: { $ref: "#/components/schemas/Mode" }

    Actions:
      type: array
      maxItems: 50
      description: Run in order once the page has loaded. Each waits for its target, and then for the page to settle.
      items: { $ref: "#/components/schemas/Action" }
    ActionRecord:
      type: array
      description: The actions that led to a snapshot, without their secrets. A ref comes with the role and name that it stood for.
      items: { $ref: "#/components/schemas/Action" }
    Action:
      type: object
      required: [type]
      properties:
        type: { $ref: "#/components/schemas/ActionType" }
        target: { $ref: "#/components/schemas/Target" }
        text: { type: string, description: "What `type` puts in place of a field's text, what `wait` waits for, or a `click`'s answer to a prompt." }
        secret: { type: boolean, description: "Keeps `text` out of every snapshot, reply and log, as for a password field." }
        key: { type: string, description: "For `press`: a character, or a name such as `Enter` or `Control+a`." }
        option: { type: string, description: "For `select`: the option's label." }
        url: { type: string, description: For `navigate`. }
        acceptDialog: { type: boolean, description: Agrees to a confirmation or a prompt that the action opens. }
        timeoutMs: { type: integer, minimum: 1, maximum: 60000, description: "How long to wait for the target: by default 5,000, and 15,000 for `wait`." }
    ActionType: { type: string, enum: [click, type, select, check, uncheck, press, hover, scroll, wait, navigate, back] }
    Target:
      type: object
      description: One of `ref`, `role` with `name`, `testId` and `selector`. It is found in frames and shadow roots too.
      properties:
        ref: { type: string }
        role: { type: string, description: An ARIA role. }
        name: { type: string, description: "The whole name, in any case." }
        testId: { type: string, description: The value of `data-testid`. }
        selector: { type: string, description: A CSS selector. }
    ActionError:
      type: object
      required: [code, message]
      properties:
        code: { type: string }
        message: { type: string }
        details: { $ref: "#/components/schemas/ActionFailure" }
    ActionFailure:
      type: object
      properties:
        index: { type: integer, description: "The action's place in the request, from 0." }
        cause: { type: string, description: "Such as `missing`, `ambiguous`, `covered` or `stale`, or the code of a navigation that failed." }
        candidates: { $ref: "#/components/schemas/Controls" }
        coveredBy: { $ref: "#/components/schemas/Control" }
        options: { $ref: "#/components/schemas/Strings" }
        tabId: { type: string }
        diagnostics: { $ref: "#/components/schemas/Diagnostics" }
    TabRequest:
      allOf:
        - $ref: "#/components/schemas/Visit"
        - type: object
          required: [url]
          properties:
            render: { $ref: "#/components/schemas/Render" }
            maxBytes: { $ref: "#/components/schemas/DigestBudget" }
    ActRequest:
      type: object
      properties:
        actions: { $ref: "#/components/schemas/Actions" }
        maxBytes: { $ref: "#/components/schemas/DigestBudget" }
    DigestBudget: { type: integer, minimum: 64, default: 2048, description: The digest's budget in bytes. }
    Tab:
      type: object
      required: [tabId, url, title, status, controls, digest]
      properties:
        tabId: { type: string }
        url: { type: string }
        title: { type: string }
        status: { type: integer, description: The site's. }
        controls: { $ref: "#/components/schemas/Controls" }
        digest: { $ref: "#/components/schemas/Digest" }
        changes: { $ref: "#/components/schemas/TabChanges" }
        diagnostics: { $ref: "#/components/schemas/Diagnostics" }
    Controls: { type: array, items: { $ref: "#/components/schemas/Control" } }
    Control:
      type: object
      required: [ref, role, name, value, states]
      description: Something that a person could use.
      properties:
        ref: { type: string, description: "Lasts as long as the element, and is never given to another." }
        role: { type: string }
        name: { type: string }
        value: { type: string, description: Empty for a secret field. }
        states: { type: array, items: { type: string }, description: "Such as `disabled`, `checked`, `expanded` or `secret`." }
        testId: { type: string }
        context: { type: string, description: The text around a control that shares its role and name with another. }
        options: { type: array, items: { type: string }, description: The first labels of a native select. }
        moreOptions: { type: integer }
    TabChanges:
      type: object
      required: [navigated, added, removed, controls, omitted]
      description: What appeared and went since the tab's last reply.
      properties:
        navigated: { type: boolean, description: The tab has another address or another document. }
        added: { $ref: "#/components/schemas/Strings" }
        removed: { $ref: "#/components/schemas/Strings" }
        controls:
          type: object
          required: [added, removed, changed]
          description: Empty for another document, where all are new.
          properties:
            added: { $ref: "#/components/schemas/Controls" }
            removed: { $ref: "#/components/schemas/Controls" }
            changed: { $ref: "#/components/schemas/Controls" }
        omitted: { type: integer, description: The lines and controls that a limit left out. }

    Snapshot:
      type: object
      required: [snapshotId, page, rendered]
      properties:
        snapshotId: { type: string }
        pageId: { type: string, description: A digest of the normalised final URL. }
        page:
          type: object
          required: [uri, fetchedAt, status, contentType]
          properties:
            uri: { type: string, format: uri }
            finalUrl: { type: string, format: uri }
            fetchedAt: { type: string, format: date-time }
            status: { type: integer }
            contentType: { type: string }
            navigation:
              type: object
              properties:
                ttfbMs: { type: integer }
                loadMs: { type: integer }
            redirects: { type: array, items: { $ref: "#/components/schemas/Redirect" } }
            fetchedBy: { $ref: "#/components/schemas/Fetcher" }
            credentials: { type: boolean, description: "Whether we sent headers, cookies or a password, or typed a secret." }
            headers: { type: object, additionalProperties: { type: string }, description: The site's headers on caching and indexing. }
        rendered:
          type: object
          required: [html, text]
          properties:
            html: { type: string, description: "The composed page: shadow roots flattened, frames inlined, unseen nodes marked, secrets removed." }
            text: { type: string, description: What every span indexes. }
            textVersion: { type: integer, minimum: 0, description: The version of the rules that made `text`. Send it back with a snapshot. }
            meta: { type: object, additionalProperties: { type: string } }
        network:
          type: object
          properties:
            requests: { type: array, items: { $ref: "#/components/schemas/NetworkRequest" } }
        diagnostics: { $ref: "#/components/schemas/Diagnostics" }
        labels: { $ref: "#/components/schemas/Labels" }
        actions: { $ref: "#/components/schemas/ActionRecord" }
        screenshot: { type: string, format: byte, description: A PNG in base64. }
    Redirect:
      type: object
      required: [url, status]
      properties:
        url: { type: string }
        status: { type: integer }
    NetworkRequest:
      type: object
      properties:
        url: { type: string, format: uri }
        method: { type: string }
        type: { type: string, enum: [Document, Stylesheet, Image, Media, Font, Script, XHR, Fetch, Other] }
        status: { type: integer }
        body: { type: string, description: Kept for XHR and fetch replies in text types. }
        bodyTruncated: { type: boolean }
        error: { type: string, description: Why there was no reply. }
    History:
      type: object
      required: [total, items]
      properties:
        total: { type: integer }
        items: { type: array, items: { $ref: "#/components/schemas/Capture" } }
    Capture:
      type: object
      required: [snapshotId, pageId, title, status, fetchedAt]
      properties:
        snapshotId: { type: string }
        pageId: { type: string }
        url: { type: string }
        title: { type: string }
        status: { type: integer }
        fetchedAt: { type: string, format: date-time }
        fetchedBy: { $ref: "#/components/schemas/Fetcher" }
        afterActions: { type: boolean, description: "Actions led to it, so it is never the page's latest." }
    Changes:
      type: object
      required: [from, to, added, removed, changed]
      properties:
        from: { type: string }
        to: { type: string }
        added: { type: array, items: { $ref: "#/components/schemas/Block" } }
        removed: { type: array, items: { $ref: "#/components/schemas/Block" } }
        changed: { type: array, items: { $ref: "#/components/schemas/Change" } }
        fields: { type: array, items: { $ref: "#/components/schemas/FieldChange" } }
    Change:
      type: object
      required: [from, to]
      properties:
        from: { $ref: "#/components/schemas/Block" }
        to: { $ref: "#/components/schemas/Block" }
        edits: { type: array, items: { $ref: "#/components/schemas/Edit" } }
    Edit:
      type: object
      required: [kind, from, to]
      description: One difference within a block.
      properties:
        kind: { type: string, description: "`text`, `link` or `strikeOut`." }
        from: { type: string }
        to: { type: string }
        fromSpan: { $ref: "#/components/schemas/Span" }
        toSpan: { $ref: "#/components/schemas/Span" }
        row: { type: string, description: "In a table, the name of the cell's row." }
        column: { type: string }
    FieldChange:
      type: object
      required: [field, from, to]
      description: A change of the title, or of a field of an item.
      properties:
        field: { type: string }
        from: { type: string }
        to: { type: string }
        type: { type: string, description: The item's type. }
        item: { type: string, description: The item's name. }

    Analysis:
      type: object
      required: [envelope, blocks, summaries, provenance]
      properties:
        envelope: { $ref: "#/components/schemas/Envelope" }
        blocks: { type: array, items: { $ref: "#/components/schemas/Block" } }
        semantics:
          type: object
          properties:
            outline: { type: array, items: { $ref: "#/components/schemas/OutlineEntry" } }
            items: { type: array, items: { $ref: "#/components/schemas/Item" } }
            entities: { type: array, items: { $ref: "#/components/schemas/Entity" } }
            claims: { type: array, items: { $ref: "#/components/schemas/Claim" } }
            relations: { type: array, items: { $ref: "#/components/schemas/Relation" } }
        summaries: { $ref: "#/components/schemas/Summaries" }
        provenance:
          type: object
          properties:
            pipeline: { type: string }
            model: { type: string }
            mode: { $ref: "#/components/schemas/Mode" }
        text: { type: string, description: "What the spans index, when a posted snapshot had no text." }
        diagnostics: { $ref: "#/components/schemas/Diagnostics" }
    Envelope:
      type: object
      required: [id, source, contentType, language]
      properties:
        id: { type: string, description: The SHA-256 of `rendered.html`. }
        pageId: { type: string }
        snapshotId: { type: string }
        source:
          type: object
          properties:
            uri: { type: string, format: uri }
            fetchedAt: { type: string, format: date-time }
        contentType: { type: string }
        language: { type: string, description: "A language tag, or `und`." }
        bytes: { type: integer }
        diagnostics: { $ref: "#/components/schemas/Diagnostics" }
        title: { type: string }
        author: { type: string }
        published: { type: string }
        canonicalUrl: { type: string }
        documentTitle: { type: string, description: "The text of `<title>`, with the site's name." }
        next: { type: string, description: The address of the page on which the text goes on. }
        afterActions: { type: boolean, description: "Actions led to the snapshot, so it is not indexed." }
        status: { type: integer }
        labels: { $ref: "#/components/schemas/Labels" }
    BlockKind: { type: string, enum: [heading, paragraph, code, caption, table] }
    Block:
      type: object
      required: [id, kind, text]
      properties:
        id: { type: string, description: Survives edits elsewhere on the page. }
        kind: { $ref: "#/components/schemas/BlockKind" }
        level: { type: integer, description: A heading's level. }
        text: { type: string }
        span: { $ref: "#/components/schemas/Span" }
        table: { $ref: "#/components/schemas/Table" }
        region: { type: string, enum: [main, boilerplate] }
        role: { type: string, description: "Such as `title`, `listItem`, `quote`, `term` or `formula`." }
        collapsed: { type: boolean, description: A reader has to open it. }
        anchor: { type: string }
        path: { $ref: "#/components/schemas/Strings" }
        links: { type: array, items: { $ref: "#/components/schemas/Link" } }
        marks: { type: array, items: { $ref: "#/components/schemas/Mark" } }
        language: { type: string, description: A code block's language. }
        nesting: { type: array, items: { $ref: "#/components/schemas/Container" } }
        page: { type: integer, description: "The page of a document on which it starts, from 1." }
        ocr: { type: boolean, description: "Its text was recognised in a picture, not read, and may be wrong." }
        pageBreaks: { type: array, items: { $ref: "#/components/schemas/PageBreak" } }
        images: { type: array, items: { $ref: "#/components/schemas/Image" } }
    PageBreak:
      type: object
      required: [offset, page]
      description: Where a block goes on to another page.
      properties:
        offset: { type: integer }
        page: { type: integer }
        ocr: { type: boolean }
    Image:
      type: object
      required: [url, offset]
      description: A picture in or beside a block. It is no part of the text.
      properties:
        url: { type: string }
        alt: { type: string }
        offset: { type: integer, description: Its place in the text. }
        region: { type: string, description: "`main`, or `boilerplate` for a logo, an icon or a repeat." }
    Link:
      type: object
      required: [url, span]
      properties:
        url: { type: string }
        span: { $ref: "#/components/schemas/Span" }
    Mark:
      type: object
      required: [kind, span]
      properties:
        kind: { type: string, description: "Such as `code`, `strong` or `footnote`." }
        span: { $ref: "#/components/schemas/Span" }
    Container:
      type: object
      required: [kind]
      properties:
        kind: { type: string, description: "`bullet`, `number`, `quote` or `definition`." }
        number: { type: integer }
        label: { type: string, description: The letter or Roman numeral that the page shows in place of `number`. }
        continued: { type: boolean, description: An earlier block lies in the same container. }
    Table:
      type: object
      required: [rows]
      description: A rectangular grid. A merged cell repeats in each of its slots, and `rows` leaves the header out.
      properties:
        caption: { type: string }
        columns: { $ref: "#/components/schemas/Strings" }
        headerRows: { $ref: "#/components/schemas/Grid" }
        rows: { $ref: "#/components/schemas/Grid" }
        columnSpans: { type: array, items: { $ref: "#/components/schemas/Span" } }
        cellSpans: { type: array, items: { type: array, items: { $ref: "#/components/schemas/Span" } } }
    OutlineEntry:
      type: object
      properties:
        block: { type: string }
        level: { type: integer, minimum: 1, maximum: 6 }
    Item:
      type: object
      required: [type, fields]
      description: A thing that the page describes. Its type and its fields have schema.org's names.
      properties:
        type: { type: string, description: "Such as `Product`, `Recipe`, `Article`, `Question`, `Event` or `JobPosting`." }
        fields: { type: object, additionalProperties: { $ref: "#/components/schemas/ItemField" } }
    ItemField:
      description: One value, or a list for a field that repeats.
      oneOf:
        - $ref: "#/components/schemas/ItemValue"
        - $ref: "#/components/schemas/ItemValues"
    ItemValues: { type: array, items: { $ref: "#/components/schemas/ItemValue" } }
    ItemValue:
      type: object
      required: [value]
      description: A value that the page declares and does not show has no `span`.
      properties:
        value: { type: string }
        span: { $ref: "#/components/schemas/Span" }
    EntityType: { type: string, enum: [PERSON, ORG, LOC, PROD, EVENT, OTHER] }
    Entity:
      type: object
      required: [id, name, type, mentions]
      properties:
        id: { type: string, description: The same on every page. }
        name: { type: string }
        type: { $ref: "#/components/schemas/EntityType" }
        aliases: { $ref: "#/components/schemas/Strings" }
        mentions: { type: array, items: { $ref: "#/components/schemas/Mention" } }
    Mention:
      type: object
      properties:
        block: { type: string }
        span: { $ref: "#/components/schemas/Span" }
    Claim:
      type: object
      required: [id, text, evidence]
      properties:
        id: { type: string }
        text: { type: string }
        span: { $ref: "#/components/schemas/Span" }
        context: { type: string, description: "The name that the claim's pronoun stands for, or else the title and headings over it; for a table's row, also its columns." }
        score: { type: number, minimum: 0, maximum: 1, description: "Higher for a claim that is likelier to be checkable, and clear with its context." }
        stance: { type: string, enum: [AUTHOR_ASSERTED, REPORTED, UNCERTAIN] }
        speaker: { type: string }
        hedge: { type: string, enum: [LOW, MEDIUM, HIGH] }
        evidence: { type: array, items: { $ref: "#/components/schemas/Evidence" } }
    Evidence:
      type: object
      properties:
        block: { type: string }
        span: { $ref: "#/components/schemas/Span" }
        tableCell: { type: array, items: { type: integer }, minItems: 2, maxItems: 2, description: "Row and column in `rows`, from 0." }
    Relation:
      type: object
      properties:
        type: { type: string, enum: [SUPPORTS, CONTRADICTS, CITES, REFERS_TO] }
        from: { type: string }
        to: { type: string, description: "The id of a claim, entity or block; for CITES, a URL." }
    Summaries:
      type: object
      description: Sentences taken verbatim from the page.
      properties:
        tl;dr: { type: string }
        abstract: { type: string }
        keyPoints: { $ref: "#/components/schemas/Strings" }
        description: { type: string, description: "What the page declares of itself. It need not be shown, and has no span." }
        spans:
          type: object
          properties:
            tl;dr: { $ref: "#/components/schemas/Span" }
            abstract: { type: array, items: { $ref: "#/components/schemas/Span" } }
            keyPoints: { type: array, items: { $ref: "#/components/schemas/Span" } }

    ReadRequest:
      description: Give one of `url`, `snapshotId` and `html`, or a `cursor`. Beside `html`, `url` only resolves links.
      allOf:
        - $ref: "#/components/schemas/Visit"
        - type: object
          properties:
            snapshotId: { type: string }
            html: { type: string }
            cursor: { type: string, description: An earlier reply's `nextCursor`. It carries that request's options; only `maxChars` and `listLinks` may change. }
            render: { $ref: "#/components/schemas/Render" }
            maxAgeMs: { type: integer, format: int64, minimum: 0, description: Reuses a snapshot of this age that was taken with the same options. }
            maxChars: { type: integer, minimum: 1, default: 40000 }
            query: { type: string, description: "Returns the passages that best answer it. Up to 2,000 characters." }
            blockIds: { type: boolean, description: Puts each block's id in a comment before it. }
            dropLinks: { type: boolean, description: "Keeps only the text of links, and the alt text of pictures." }
            dropImages: { type: boolean, description: Leaves pictures out. }
            listLinks: { type: boolean, description: Lists the part's links in `links`. }
            scope: { $ref: "#/components/schemas/Scope" }
            include: { $ref: "#/components/schemas/Selectors" }
            exclude: { $ref: "#/components/schemas/Selectors" }
    Scope:
      type: string
      enum: [main, page]
      description: "`main`, the default, is the main content; `page` is all that a reader can see."
    Selectors:
      type: array
      items: { type: string }
      description: "CSS selectors, 32 at most. `include` returns only what matches, whatever `scope` says, and `exclude` wins."
    ReadReply:
      type: object
      required: [snapshotId, pageId, url, title, status, fetchedAt, reused, markdown, truncated, metadata, leftOut, diagnostics]
      properties:
        snapshotId: { type: string }
        pageId: { type: string }
        url: { type: string }
        title: { type: string }
        status: { type: integer }
        fetchedAt: { type: string, format: date-time }
        fetchedBy: { $ref: "#/components/schemas/Fetcher" }
        reused: { type: boolean }
        markdown: { type: string }
        truncated: { type: boolean }
        nextCursor: { type: string }
        metadata: { $ref: "#/components/schemas/Metadata" }
        leftOut: { $ref: "#/components/schemas/LeftOut" }
        links: { type: array, items: { $ref: "#/components/schemas/ListedLink" }, description: "With `listLinks`, each address in this part once." }
        items: { type: array, items: { $ref: "#/components/schemas/Item" }, description: "The whole page's, in the first part." }
        index: { $ref: "#/components/schemas/IndexResult" }
        diagnostics: { $ref: "#/components/schemas/Diagnostics" }
    Metadata:
      type: object
      description: What the page does not tell is absent.
      properties:
        author: { type: string, description: Several are joined by semicolons. }
        published: { type: string, description: "A date, or an RFC 3339 time." }
        language: { type: string }
        canonical: { type: string }
        next: { type: string, description: The address of the page on which the text goes on. }
    LeftOut:
      type: object
      required: [blocks, chars]
      description: The text that the main-content filter or the selectors keep out of the Markdown. The scope `page` returns it.
      properties:
        blocks: { type: integer, description: Blocks left out whole or in part. }
        chars: { type: integer }
    ListedLink:
      type: object
      required: [url, text]
      properties:
        url: { type: string }
        text: { type: string, description: The text of the first link to the address. }
    CitationsRequest:
      type: object
      required: [quotes]
      description: Give exactly one of `snapshotId` and `pageId`, which means the page's latest snapshot.
      properties:
        snapshotId: { type: string }
        pageId: { type: string }
        quotes: { type: array, items: { type: string }, minItems: 1, description: "Up to 500, of 5,000 characters each and 200,000 in all." }
        receipt: { type: boolean, description: Sign a receipt for each verified quote. }
    SnapshotSource:
      type: object
      description: Where a snapshot's text came from.
      required: [url, fetchedAt, sha256]
      properties:
        url: { type: string, description: "With `fetchedBy` `caller`, this is only the caller's word." }
        fetchedAt: { type: string, format: date-time }
        fetchedBy: { $ref: "#/components/schemas/Fetcher" }
        status: { type: integer }
        sha256: { type: string, description: "Of `rendered.text` in UTF-8, in hexadecimal." }
        credentials: { type: boolean, description: "Whether we sent headers, cookies or a password, or typed a secret. Absent for snapshots that did not record it." }
        actions: { $ref: "#/components/schemas/ActionRecord" }
    KeySet:
      type: object
      required: [keys]
      properties:
        keys: { type: array, items: { type: object, additionalProperties: true } }
    SupportRequest:
      type: object
      description: Give exactly one of `statements` and `answer`.
      properties:
        statements: { type: array, items: { type: string }, description: "Up to 100, of 1,000 characters each." }
        answer: { type: string, description: "Markdown, up to 50,000 characters. A sentence that links or footnotes a source is checked against that one." }
        sources:
          type: array
          items: { $ref: "#/components/schemas/SourceRef" }
          description: Up to 20. Without them, the links of the answer are loaded.
        render: { $ref: "#/components/schemas/Render" }
        maxAgeMs: { type: integer, format: int64, minimum: 0, description: Reuse a snapshot of a `url` up to this old. }
    SourceRef:
      type: object
      description: Give exactly one.
      properties:
        snapshotId: { type: string }
        pageId: { type: string }
        url: { type: string }
    SupportReply:
      type: object
      required: [results, sources, diagnostics]
      properties:
        results: { type: array, items: { $ref: "#/components/schemas/Judgement" } }
        sources: { type: array, items: { $ref: "#/components/schemas/SourceState" } }
        diagnostics: { $ref: "#/components/schemas/Diagnostics" }
    SourceState:
      type: object
      properties:
        snapshotId: { type: string }
        pageId: { type: string }
        url: { type: string }
        source: { $ref: "#/components/schemas/SnapshotSource" }
        error: { type: string, description: "Why it could not be read, as `code: message`." }
    Judgement:
      type: object
      required: [statement, verdict, confidence, evidence]
      properties:
        statement: { type: string }
        judgedAs: { type: string, description: "The statement with the subject that a pronoun or a fragment takes from the answer." }
        span: { $ref: "#/components/schemas/Span" }
        verdict: { type: string, enum: [supported, contradicted, unsupported, unchecked] }
        confidence: { type: number, description: The probability that the verdict is right. It is 0 for `unchecked`. }
        evidence:
          type: array
          items: { $ref: "#/components/schemas/SupportEvidence" }
          description: The sentences or table rows that decide it or, for `unsupported`, the nearest.
        missing: { type: array, items: { type: string }, description: "Numbers, dates, names and quotes that the evidence does not bear out." }
        quotes: { type: array, items: { $ref: "#/components/schemas/QuoteCheck" } }
        reason: { type: string, description: "For `unchecked`, the code of the diagnostic that says why." }
    SupportEvidence:
      allOf:
        - $ref: "#/components/schemas/Occurrence"
        - { type: object, required: [snapshotId], properties: { snapshotId: { type: string } } }
    QuoteCheck:
      allOf:
        - $ref: "#/components/schemas/Citation"
        - { type: object, required: [quote, snapshotId], properties: { quote: { type: string }, snapshotId: { type: string } } }
    CitationsReply:
      type: object
      required: [snapshotId, pageId, results]
      properties:
        snapshotId: { type: string }
        pageId: { type: string }
        url: { type: string }
        source: { $ref: "#/components/schemas/SnapshotSource" }
        results: { type: array, items: { $ref: "#/components/schemas/Citation" } }
        diagnostics: { $ref: "#/components/schemas/Diagnostics" }
    Citation:
      type: object
      required: [verified, match, occurrences]
      properties:
        verified: { type: boolean, description: True only for `exact` and `normalized`. }
        match: { type: string, enum: [exact, normalized, approximate, absent] }
        occurrences: { type: array, items: { $ref: "#/components/schemas/Occurrence" } }
        omitted: { type: integer, description: Occurrences past the limit. }
        differences: { type: array, items: { $ref: "#/components/schemas/Difference" } }
        receipt: { type: string, description: "A compact JWS over the first occurrence, if one was asked for and the quote is verified." }
    Occurrence:
      type: object
      required: [span, block, text, url, selector]
      properties:
        span: { $ref: "#/components/schemas/Span" }
        block: { type: string }
        text: { type: string, description: The page's own words. }
        url: { type: string, description: Opens the page at the passage. }
        page: { type: integer, description: "The page of a document on which it starts, from 1." }
        ocr: { type: boolean, description: "The words were recognised in a picture, not read, so the page may differ." }
        selector:
          type: object
          description: A W3C TextQuoteSelector.
          required: [type, exact, prefix, suffix]
          properties:
            type: { type: string }
            exact: { type: string }
            prefix: { type: string }
            suffix: { type: string }
        skipped: { type: array, items: { $ref: "#/components/schemas/Excerpt" }, description: What each ellipsis stands for. }
        struck: { type: array, items: { $ref: "#/components/schemas/Excerpt" }, description: The quoted words that the page strikes out. }
    Excerpt:
      type: object
      required: [span, text]
      properties:
        span: { $ref: "#/components/schemas/Span" }
        text: { type: string }
    Difference:
      type: object
      required: [quote, page]
      properties:
        quote: { type: string }
        page: { type: string }

    ContractRequest:
      allOf:
        - $ref: "#/components/schemas/Visit"
        - type: object
          required: [url, contract]
          properties:
            state: { type: string, description: The state that the page is in. Required if any hook names states. }
            contract: { $ref: "#/components/schemas/Contract" }
    Contract:
      type: object
      required: [hooks]
      properties:
        version: { type: string, description: Must equal the body's `data-ui-contract`. }
        hooks: { type: array, items: { $ref: "#/components/schemas/Hook" } }
    Hook:
      type: object
      required: [testId]
      properties:
        testId: { type: string }
        states: { $ref: "#/components/schemas/Strings" }
        tag: { type: string }
        name: { type: string, description: "The accessible name. `{title}` and the like stand for any text." }
        namePrefix: { type: boolean }
        attrs: { $ref: "#/components/schemas/Strings" }
    ContractReply:
      type: object
      required: [ok, violations, url, status]
      properties:
        ok: { type: boolean }
        violations: { type: array, items: { $ref: "#/components/schemas/Violation" } }
        url: { type: string }
        status: { type: integer }
        diagnostics: { $ref: "#/components/schemas/Diagnostics" }
    Violation:
      type: object
      required: [testId, code, message]
      properties:
        testId: { type: string }
        code: { type: string, enum: [missing, wrong_tag, wrong_name, missing_attribute, version_mismatch] }
        message: { type: string }

    IndexRequest:
      type: object
      required: [analysis]
      properties:
        analysis: { $ref: "#/components/schemas/Analysis" }
        options: { $ref: "#/components/schemas/IndexOptions" }
    IndexOptions:
      type: object
      description: An empty object means the default collections.
      properties:
        enabled: { type: boolean, default: true }
        pagesCollection: { type: string, default: pages }
        segmentsCollection: { type: string, default: segments }
        entitiesCollection: { type: string, default: entities }
        tablesCollection: { type: string, default: tables }
        typesense:
          type: object
          description: A server on `SB_TYPESENSE_ALLOW`, in place of the service's own index.
          properties:
            url: { type: string, format: uri }
            apiKey: { type: string }
            timeoutMs: { type: integer, default: 3000 }
    IndexResult:
      type: object
      required: [pagesUpserted, segmentsUpserted, entitiesUpserted, tablesUpserted]
      properties:
        pageId: { type: string }
        pagesUpserted: { type: integer }
        segmentsUpserted: { type: integer }
        entitiesUpserted: { type: integer }
        tablesUpserted: { type: integer }
        skipped: { type: string, description: "Why nothing was written, as `code: message`." }
        diagnostics: { $ref: "#/components/schemas/Diagnostics" }
        error: { $ref: "#/components/schemas/Error" }
    Hit:
      type: object
      required: [id, score]
      properties:
        id: { type: string }
        score: { type: number, format: double }
        highlights: { type: array, items: { $ref: "#/components/schemas/Highlight" } }
        passage: { $ref: "#/components/schemas/HitPassage" }
    Highlight:
      type: object
      required: [field, span]
      description: A matched term, in code points of one of the hit's fields.
      properties:
        field: { type: string }
        span: { $ref: "#/components/schemas/Span" }
    Origin:
      type: object
      required: [title, fetchedAt]
      properties:
        snapshotId: { type: string }
        url: { type: string, format: uri }
        host: { type: string }
        title: { type: string }
        lang: { type: string }
        labels: { $ref: "#/components/schemas/Labels" }
        fetchedAt: { type: integer, format: int64, description: Milliseconds since the Unix epoch. }
    MatchMode:
      type: string
      description: "`auto` matches keywords, names and phrases by their words, and a question or a longer query by its meaning too."
      enum: [auto, words, meaning]
      x-enum-varnames: [MatchAuto, MatchWords, MatchMeaning]
      default: auto
    HitPassage:
      type: object
      description: Up to 1,000 characters around the match. It has no span if the page's blocks have none.
      required: [text]
      properties:
        text: { type: string }
        span: { $ref: "#/components/schemas/Span" }
    PageDoc:
      allOf:
        - $ref: "#/components/schemas/Hit"
        - $ref: "#/components/schemas/Origin"
        - type: object
          required: [contentType, textSize]
          properties:
            status: { type: integer }
            contentType: { type: string }
            textSize: { type: integer }
            summary: { type: string }
            link: { type: string, description: Opens the page at the passage of a hit. }
            passageHighlights: { type: array, items: { $ref: "#/components/schemas/Span" }, description: "The matched terms, in code points of `passage.text`." }
    SegmentDoc:
      allOf:
        - $ref: "#/components/schemas/Hit"
        - $ref: "#/components/schemas/Origin"
        - type: object
          required: [pageId, block, kind, text, offsetStart, offsetEnd]
          properties:
            pageId: { type: string }
            block: { type: string }
            kind: { $ref: "#/components/schemas/BlockKind" }
            text: { type: string }
            path: { $ref: "#/components/schemas/Strings" }
            pathHint: { type: string, description: The heading trail in one line. }
            offsetStart: { type: integer }
            offsetEnd: { type: integer }
            entities: { $ref: "#/components/schemas/Strings" }
            entityNames: { $ref: "#/components/schemas/Strings" }
            link: { type: string, description: Opens the page at the block. }
    TableDoc:
      allOf:
        - $ref: "#/components/schemas/Hit"
        - $ref: "#/components/schemas/Origin"
        - type: object
          required: [pageId, block, rows]
          properties:
            pageId: { type: string }
            block: { type: string }
            caption: { type: string }
            columns: { $ref: "#/components/schemas/Strings" }
            rows: { $ref: "#/components/schemas/Grid" }
            pathHint: { type: string }
            link: { type: string }
    EntityDoc:
      allOf:
        - $ref: "#/components/schemas/Hit"
        - type: object
          required: [name, type, pageCount, mentions]
          properties:
            name: { type: string }
            type: { type: string }
            aliases: { $ref: "#/components/schemas/Strings" }
            pageCount: { type: integer }
            mentions: { type: integer }
    FacetCounts:
      type: object
      additionalProperties: { type: array, items: { $ref: "#/components/schemas/FacetCount" } }
    FacetCount:
      type: object
      required: [value, count]
      properties:
        value: { type: string }
        count: { type: integer }
    PageHits:
      type: object
      required: [total, items]
      properties:
        total: { type: integer }
        items: { type: array, items: { $ref: "#/components/schemas/PageDoc" } }
        facets: { $ref: "#/components/schemas/FacetCounts" }
        diagnostics: { $ref: "#/components/schemas/Diagnostics" }
    SegmentHits:
      type: object
      required: [total, items]
      properties:
        total: { type: integer }
        items: { type: array, items: { $ref: "#/components/schemas/SegmentDoc" } }
        facets: { $ref: "#/components/schemas/FacetCounts" }
        diagnostics: { $ref: "#/components/schemas/Diagnostics" }
    TableHits:
      type: object
      required: [total, items]
      properties:
        total: { type: integer }
        items: { type: array, items: { $ref: "#/components/schemas/TableDoc" } }
        facets: { $ref: "#/components/schemas/FacetCounts" }
        diagnostics: { $ref: "#/components/schemas/Diagnostics" }
    EntityHits:
      type: object
      required: [total, items]
      properties:
        total: { type: integer }
        items: { type: array, items: { $ref: "#/components/schemas/EntityDoc" } }
        facets: { $ref: "#/components/schemas/FacetCounts" }
        diagnostics: { $ref: "#/components/schemas/Diagnostics" }

    SitemapMode:
      type: string
      enum: [include, skip, only]
      description: "Whether pages are found by links and sitemaps (the default), by links alone, or by sitemaps alone."
    CrawlRequest:
      type: object
      properties:
        url: { type: string, format: uri, x-go-type-skip-optional-pointer: true, description: "The start page, or a sitemap. Give this or `urls`. A crawl of `urls` reports the first." }
        urls: { type: array, writeOnly: true, items: { type: string }, description: "Just these pages, at most 20,000. No link is followed." }
        maxPages: { type: integer, minimum: 1, default: 10000, description: "Up to 1,000,000. For a crawl of `urls`, the default grows with the list." }
        maxDepth: { type: integer, minimum: 0 }
        include: { $ref: "#/components/schemas/Strings" }
        exclude: { $ref: "#/components/schemas/Strings" }
        sitemap: { $ref: "#/components/schemas/SitemapMode" }
        subdomains: { type: boolean, description: "Admits the hosts below the start's, in the same folder." }
        entireSite: { type: boolean, description: "Admits the whole host, and not only the start's folder." }
        ignoreQuery: { type: boolean, description: Drops the query of each link. }
        headers: { type: object, writeOnly: true, additionalProperties: { type: string }, description: "Sent only to the site of `url`, or of the first of `urls`. Never shown or logged; a crawl stores them encrypted." }
        cookies: { type: array, writeOnly: true, items: { $ref: "#/components/schemas/Cookie" }, description: Handled as the headers are. }
        render: { $ref: "#/components/schemas/Render" }
        delayMs: { type: integer, minimum: 0, description: "The least time between two requests to a host, up to 120,000. By default 100, and none for a private address." }
        labels: { $ref: "#/components/schemas/Labels" }
        index: { $ref: "#/components/schemas/IndexOptions" }
        mode: { $ref: "#/components/schemas/Mode" }
        prune: { type: boolean, description: "Takes removed pages out of the index, after a healthy and complete crawl." }
        schedule: { type: string, description: "A cron line of five fields, `@daily` and the like, or `@every 90m`. In UTC, unless it starts with `CRON_TZ=Europe/Paris`. The first crawl starts at once." }
        webhook: { $ref: "#/components/schemas/Webhook" }
    Crawl:
      allOf:
        - $ref: "#/components/schemas/CrawlRequest"
        - type: object
          required: [id, url, status, counts, pruned, createdAt]
          properties:
            id: { type: string }
            urlCount: { type: integer, description: "The length of `urls`." }
            credentials: { type: boolean, description: Set if it has headers or cookies. }
            scheduleId: { type: string }
            root: { type: string, description: "The folder that the crawl stays in, as a URL, once the start page has answered. A crawl of `urls` has none." }
            status: { type: string, enum: [running, completed, canceled, failed] }
            counts: { $ref: "#/components/schemas/CrawlCounts" }
            pruned: { type: integer }
            deliveries: { $ref: "#/components/schemas/Deliveries" }
            error: { type: string, description: "Why the crawl failed, or why a running one cannot go on, such as a full disk." }
            diagnostics: { $ref: "#/components/schemas/Diagnostics" }
            createdAt: { type: string, format: date-time }
            finishedAt: { type: string, format: date-time }
    Webhook:
      type: object
      description: Where to POST a message for each added, changed and removed page, and for the crawl's end. docs/schedules.md shows them.
      required: [url]
      properties:
        url: { type: string, minLength: 1 }
        secret: { type: string, writeOnly: true, description: "`whsec_` and a key in base64, which signs each message by the Standard Webhooks spec. Stored encrypted." }
        headers: { type: object, writeOnly: true, additionalProperties: { type: string }, description: Sent with each message. Stored encrypted. }
        events: { type: array, items: { type: string }, description: "The types to send, by default all: `page.added`, `page.changed`, `page.removed`, `crawl.completed`, `crawl.failed`, `crawl.canceled`." }
    Deliveries:
      type: object
      description: The messages to a crawl's webhook.
      required: [pending, delivered, abandoned, failedAttempts]
      properties:
        pending: { type: integer }
        delivered: { type: integer }
        abandoned: { type: integer, description: "Given up, after three days of failures or a 410." }
        failedAttempts: { type: integer }
        lastError: { type: string, description: Stays after a later attempt succeeds. }
        nextAttemptAt: { type: string, format: date-time }
    Schedule:
      allOf:
        - $ref: "#/components/schemas/CrawlRequest"
        - type: object
          required: [id, url, createdAt, nextRunAt, lastCrawlId, runs, skippedRuns]
          properties:
            id: { type: string }
            urlCount: { type: integer, description: "The length of `urls`." }
            credentials: { type: boolean, description: Set if it has headers or cookies. }
            createdAt: { type: string, format: date-time }
            nextRunAt: { type: string, format: date-time }
            lastCrawlId: { type: string }
            runs: { type: integer }
            skippedRuns: { type: integer, description: The times at which the last crawl was still running. }
    ScheduleList:
      type: object
      required: [total, items]
      properties:
        total: { type: integer }
        items: { type: array, items: { $ref: "#/components/schemas/Schedule" } }
    CrawlDocument:
      type: object
      required: [url, pageId, snapshotId, title, markdown]
      properties:
        url: { type: string }
        pageId: { type: string }
        snapshotId: { type: string }
        title: { type: string }
        markdown: { type: string, description: The whole main content. }
        error: { type: string, description: "Why there is none, as when the page was deleted since." }
    MapRequest:
      type: object
      description: A field that a CrawlRequest has too means the same.
      required: [url]
      properties:
        url: { type: string, format: uri }
        limit: { type: integer, minimum: 1, maximum: 100000, default: 5000 }
        search: { type: string, maxLength: 500, description: Keeps the pages whose address or title holds each of these words. }
        timeoutMs: { type: integer, minimum: 1, maximum: 120000, default: 20000, description: "How long to look. What was found by then is the reply." }
        maxDepth: { type: integer, minimum: 0 }
        include: { $ref: "#/components/schemas/Strings" }
        exclude: { $ref: "#/components/schemas/Strings" }
        sitemap: { $ref: "#/components/schemas/SitemapMode" }
        subdomains: { type: boolean }
        entireSite: { type: boolean }
        ignoreQuery: { type: boolean }
        headers: { type: object, additionalProperties: { type: string } }
        cookies: { type: array, items: { $ref: "#/components/schemas/Cookie" } }
        render: { $ref: "#/components/schemas/Render" }
        delayMs: { type: integer, minimum: 0 }
    SiteMap:
      type: object
      required: [urls, titles]
      properties:
        urls: { $ref: "#/components/schemas/Strings" }
        titles: { type: object, additionalProperties: { type: string }, description: "By URL, for the pages that were read for their links." }
        diagnostics: { $ref: "#/components/schemas/Diagnostics" }
    CrawlCounts:
      type: object
      description: The others add up to `total`.
      required: [total, added, changed, unchanged, removed, skipped, failed, pending]
      properties:
        total: { type: integer }
        added: { type: integer }
        changed: { type: integer }
        unchanged: { type: integer }
        removed: { type: integer }
        skipped: { type: integer }
        failed: { type: integer }
        pending: { type: integer }
    CrawlList:
      type: object
      required: [total, items]
      properties:
        total: { type: integer }
        items: { type: array, items: { $ref: "#/components/schemas/Crawl" } }
    CrawlPageState: { type: string, enum: [pending, added, changed, unchanged, removed, skipped, failed] }
    CrawlPage:
      type: object
      required: [pageId, url, depth, state]
      properties:
        pageId: { type: string }
        url: { type: string }
        depth: { type: integer }
        state: { $ref: "#/components/schemas/CrawlPageState" }
        reason: { type: string, description: "As `code: message`." }
        status: { type: integer, description: The site's HTTP status. }
        fetchedBy: { $ref: "#/components/schemas/Fetcher" }
        snapshotId: { type: string }
        previousSnapshotId: { type: string, description: "What the last crawl kept of a `changed` page. Give it as `from` to get the page's changes." }
        title: { type: string }
        attempts: { type: integer }
        actionId: { type: string, description: Set while a login wall or bot challenge waits for an answer. }
    CrawlPageList:
      type: object
      required: [total, items]
      properties:
        total: { type: integer }
        items: { type: array, items: { $ref: "#/components/schemas/CrawlPage" } }
    RunEvent:
      type: object
      required: [schemaVersion, id, runtimeId, sequence, createdAt, kind, status, title]
      additionalProperties: true
      properties:
        schemaVersion: { type: string }
        id: { type: string }
        runtimeId: { type: string }
        sequence: { type: integer, format: int64 }
        createdAt: { type: string, format: date-time }
        kind: { type: string }
        eventClass: { type: string }
        status: { type: string }
        title: { type: string }
        detail: { type: string }
        payload: { type: object }
    RunView:
      type: object
      required: [sequence, timeline, graph, actions, artifacts, evidence, workers, omitted]
      properties:
        sequence: { type: integer, format: int64, description: The last event that the view has taken in. }
        timeline: { type: array, items: { $ref: "#/components/schemas/TimelineEntry" } }
        graph: { type: array, items: { $ref: "#/components/schemas/GraphNode" } }
        actions: { type: array, items: { $ref: "#/components/schemas/RunAction" } }
        artifacts: { type: array, items: { $ref: "#/components/schemas/RunRef" } }
        evidence: { type: array, items: { $ref: "#/components/schemas/RunRef" } }
        workers: { type: array, items: { $ref: "#/components/schemas/RunWorker" } }
        omitted:
          type: object
          description: For each list, the items that it left out, by status.
          additionalProperties: { type: object, additionalProperties: { type: integer } }
    TimelineEntry:
      type: object
      required: [entryId, kind, status, title, refs, sourceEventId, createdAt]
      additionalProperties: true
      properties:
        entryId: { type: string }
        kind: { type: string }
        status: { type: string }
        title: { type: string }
        detail: { type: string }
        refs: { $ref: "#/components/schemas/Strings" }
        sourceEventId: { type: string }
        createdAt: { type: string, format: date-time }
    GraphNode:
      type: object
      required: [nodeId, nodeType, status, title, refs, sourceEventIds]
      additionalProperties: true
      properties:
        nodeId: { type: string }
        parentId: { type: string }
        nodeType: { type: string }
        status: { type: string }
        title: { type: string }
        refs: { $ref: "#/components/schemas/Strings" }
        sourceEventIds: { $ref: "#/components/schemas/Strings" }
    RunAction:
      type: object
      required: [id, actionId, source, actionKind, title, status, resolved]
      additionalProperties: true
      properties:
        id: { type: string }
        actionId: { type: string }
        source: { $ref: "#/components/schemas/RunEvent" }
        actionKind: { type: string }
        title: { type: string }
        status: { type: string }
        resolved: { type: boolean }
        decision: { type: string }
    RunRef:
      type: object
      required: [id, sourceEventId]
      additionalProperties: true
      properties:
        id: { type: string }
        sourceEventId: { type: string }
        title: { type: string }
        contentRef: { type: string, description: The route that returns it. }
        mimeType: { type: string }
    RunWorker:
      type: object
      required: [workerId, status, completed, failed]
      additionalProperties: true
      properties:
        workerId: { type: string }
        status: { type: string }
        title: { type: string }
        completed: { type: integer }
        failed: { type: integer }

    Surface: { type: object, description: "A Semantic Surface 0.2 snapshot, of 256 KiB at most by default." }
    SurfaceVerdict:
      type: object
      required: [accepted, issues]
      properties:
        accepted: { type: boolean }
        issues: { type: array, items: { $ref: "#/components/schemas/SurfaceIssue" } }
        digest: { $ref: "#/components/schemas/Digest" }
        reason: { type: string, enum: [schema, revision, semantics] }
        code: { type: string }
        message: { type: string }
        details: { type: object }
    SurfaceIssue:
      type: object
      required: [code, severity, path, message]
      properties:
        code: { type: string }
        severity: { type: string, enum: [error, warning] }
        path: { type: string, description: A JSON Pointer. }
        message: { type: string }
    Digest:
      type: object
      required: [text, bytes, truncated, omittedObservations]
      properties:
        text: { type: string }
        bytes: { type: integer }
        truncated: { type: boolean }
        omittedObservations: { type: integer }
    DeriveRequest:
      description: Give exactly one of `url` and `snapshotId`.
      allOf:
        - $ref: "#/components/schemas/Visit"
        - type: object
          properties:
            snapshotId: { type: string }
            render: { $ref: "#/components/schemas/Render" }
            maxBytes: { type: integer, minimum: 1, default: 2048, description: "The digest's budget, of 64 bytes or more." }
    DeriveReply:
      type: object
      required: [surface, digest, snapshotId]
      properties:
        surface: { $ref: "#/components/schemas/Surface" }
        digest: { $ref: "#/components/schemas/Digest" }
        snapshotId: { type: string }
        diagnostics: { $ref: "#/components/schemas/Diagnostics" }

    Artifact:
      type: object
      required: [artifactId, files, thoughts, actions, issues, previewUrl]
      properties:
        artifactId: { type: string }
        name: { type: string, description: The id that the model gave. }
        files: { type: array, items: { $ref: "#/components/schemas/ArtifactFile" } }
        thoughts: { $ref: "#/components/schemas/Strings" }
        actions: { type: array, items: { $ref: "#/components/schemas/ArtifactAction" }, description: Data only. They are never run. }
        issues: { type: array, items: { $ref: "#/components/schemas/ArtifactIssue" } }
        previewUrl: { type: string, description: An origin that only this service can load. }
    ArtifactFile:
      type: object
      required: [path, bytes, sha256]
      properties:
        path: { type: string }
        bytes: { type: integer }
        sha256: { type: string }
    ArtifactAction:
      type: object
      required: [type, command]
      properties:
        type: { type: string }
        command: { type: string }
        attributes: { type: object, additionalProperties: { type: string } }
    ArtifactIssue:
      type: object
      required: [code, line, message]
      properties:
        code: { type: string }
        line: { type: integer }
        message: { type: string }

    Caller:
      type: object
      required: [tenant, readOnly]
      properties:
        tenant: { type: string, description: "`default`, unless the key or the gateway names another." }
        readOnly: { type: boolean, description: Whether the key may only search. }
    Health:
      type: object
      required: [status, version, browserPool]
      properties:
        status: { type: string, enum: [ok] }
        version: { type: string }
        browserPool:
          type: object
          required: [capacity, inUse, queued]
          properties:
            capacity: { type: integer }
            inUse: { type: integer }
            queued: { type: integer }
        tabs:
          type: object
          required: [capacity, open]
          properties:
            capacity: { type: integer }
            open: { type: integer }
        vectors:
          type: object
          required: [pending]
          properties:
            pending: { type: integer, description: "Indexed pages that cannot be found by meaning yet, counted up to 10,000: the caller's tenant's, or with no key those of all that are open." }
            error: { type: string, description: Why search goes by words alone. }
    Readiness:
      type: object
      required: [ready, checks]
      properties:
        ready: { type: boolean }
        checks: { type: object, additionalProperties: { type: string }, description: "`ok`, or what is wrong, for each part." }
