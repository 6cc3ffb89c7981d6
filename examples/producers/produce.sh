#!/bin/sh
# Publishes one made-up scan and a decision as JSON with no keys, through kcat.
set -e
send() { kcat -P -b "${SLUICE_BROKERS:-localhost:9092}" -t "$SLUICE_PREFIX$1"; }

echo '{"source":"kcat","cycle":"c1","url":"https://example.com/kcat","title":"A linter for shell pipes"}' | send signals
echo '{"type":"scan-completed","source":"kcat","cycle":"c1"}' | send scan-events
echo '{"type":"decision","subject":"acme/kcat","decision":"KILL"}' | send kill-decisions
