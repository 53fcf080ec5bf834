---
invigil_kiosk_programs: /usr/local/lib/invigil
invigil_kiosk_extension: "{{ invigil_release_path }}/packed-extension"
invigil_kiosk_extension_id: "{{ invigil_kiosk_packing.stdout_lines[-1] }}"
# The exam's own sites are added by allow-sites, in a second file.
invigil_kiosk_base_policy:
  URLBlocklist: ["*", "view-source:*"]
  ExtensionSettings: >-
    {{ {'*': {'installation_mode': 'blocked'},
        invigil_kiosk_extension_id: {'installation_mode': 'force_installed',
                                     'update_url': 'file://' ~ invigil_kiosk_extension ~ '/update.xml'}} }}
  NativeMessagingBlocklist: ["*"]
  NativeMessagingAllowlist: [invigil.kiosk_link]
  NativeMessagingUserLevelHosts: false
  # No way out of the exam.
  DeveloperToolsAvailability: 2
  RemoteDebuggingAllowed: false
  DownloadRestrictions: 3
  AllowFileSelectionDialogs: false
  PrintingEnabled: false
  IncognitoModeAvailability: 1
  BrowserGuestModeEnabled: false
  BrowserAddPersonEnabled: false
  TaskManagerEndProcessEnabled: false
  EditBookmarksEnabled: false
  DefaultSearchProviderEnabled: false
  TranslateEnabled: false
  SpellcheckEnabled: false
  EnableMediaRouter: false
  GenAiDefaultSettings: 2
  LensOverlaySettings: 1
  AllowDinosaurEasterEgg: false
  # The camera is the agent's alone.
  VideoCaptureAllowed: false
  ScreenCaptureAllowed: false
  DefaultWebUsbGuardSetting: 2
  DefaultWebBluetoothGuardSetting: 2
  DefaultWebHidGuardSetting: 2
  DefaultSerialGuardSetting: 2
  DefaultGeolocationSetting: 2
  DefaultNotificationsSetting: 2
  # Nothing is kept for the next candidate.
  PasswordManagerEnabled: false
  AutofillAddressEnabled: false
  AutofillCreditCardEnabled: false
  SavingBrowserHistoryDisabled: true
  DiskCacheSize: 67108864
  # Nothing is sent to the browser's maker.
  BrowserSignin: 0
  SyncDisabled: true
  MetricsReportingEnabled: false
  SafeBrowsingProtectionLevel: 0
  SearchSuggestEnabled: false
  AlternateErrorPagesEnabled: false
  NetworkPredictionOptions: 2
  ComponentUpdatesEnabled: false
  BrowserNetworkTimeQueriesEnabled: false
  DnsOverHttpsMode: "off"
  BackgroundModeEnabled: false
  DefaultBrowserSettingEnabled: false
  # An exam's tab must not be unloaded while the kiosk covers it.
  HighEfficiencyModeEnabled: false
