import fc from 'fast-check';

fc.configureGlobal({ seed: 20_260_324 });

// Tests must reach only the loopback servers that they start, whatever the developer's shell holds.
for (const name of Object.keys(process.env)) {
  const isSetting = /^SLUICE_(?!TEST_)|^(OPENAI|GITHUB|GH|GOOGLE|GCLOUD|BIGQUERY)_|^(https?|all)_proxy$/i.test(name);
  if (isSetting) delete process.env[name];
}
process.env.METADATA_SERVER_DETECTION = 'none';
