CONSOLE := internal/front/console/web
CONSOLE_LINT := $(CACHE)/tools/console-lint/node_modules/.bin
PRETTIER = $(CONSOLE_LINT)/prettier --print-width 120 --log-level warn '$(CONSOLE)/**/*.{js,css,html}'

.PHONY: lint-console format-console

lint-console: $(CONSOLE_LINT)/tsc ## Check the console's JSDoc types and its layout
	$(CONSOLE_LINT)/tsc --allowJs --checkJs --strict --noEmit --noUnusedLocals --skipLibCheck \
		--target esnext --module esnext --moduleResolution bundler $(CONSOLE)/*.js
	$(PRETTIER) --check

format-console: $(CONSOLE_LINT)/tsc ## Lay out the console's source
	$(PRETTIER) --write

$(CONSOLE_LINT)/tsc:
	npm install --silent --no-audit --no-fund --ignore-scripts --prefix $(@D)/../.. typescript@5.9.3 prettier@3.10.3
