gimp_host = files('host.c', 'host-batch.c', 'host-dialog.c', 'host-pane.c', 'procedure.c')
