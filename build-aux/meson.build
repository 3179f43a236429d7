metainfo = files('org.gimp.GIMP.Plugin.Frostbloom.metainfo.xml')
# A Flatpak extension's folder lies under its prefix. Any other folder must be all that is installed.
under_prefix = (get_option('prefix') / plug_in_folder).startswith(get_option('prefix'))
if not get_option('user_install') and not windows and (under_prefix or not one_folder)
  install_data(metainfo, install_dir: get_option('datadir') / 'metainfo')
endif

appstream = find_program('appstreamcli', required: false)
if appstream.found()
  # The project has no home page to name, and since 1.0 AppStream warns of that.
  no_page = appstream.version().version_compare('>= 1.0') ? ['--override=url-homepage-missing=info'] : []
  test('metainfo', appstream, args: ['validate', '--no-net', no_page, metainfo], suite: 'package')
endif

# The manual goes beside the plug-in, where the dialog's Help button looks in any kind of install.
make_manual = find_program('make-manual')
if run_command(make_manual, '--check', check: false).returncode() == 0
  manual = [custom_target('manual',
    command: [make_manual, meson.project_source_root() / 'docs', '@OUTPUT@'],
    output: 'manual', depfile: 'manual.d', install: true, install_dir: plug_in_folder)]
else
  manual = []
  warning('Without python3-markdown-it, the Help button will have no manual to show.')
endif
