target_sources(sinew PRIVATE crew.c inputs.c ledger.c names.c page.c record.c serve.c)
