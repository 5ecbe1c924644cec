module Internal
  # The variables, such as rb_cString. They are set when the API starts.
  module CAPI
    def self.variables
      {
        rb_cArray: Array, rb_cBasicObject: BasicObject, rb_cBinding: Binding, rb_cClass: Class, rb_cComplex: Complex,
        rb_cDir: Dir, rb_cEncoding: Encoding, rb_cEnumerator: Enumerator, rb_cFalseClass: FalseClass, rb_cFile: File,
        rb_cFloat: Float, rb_cHash: Hash, rb_cIO: IO, rb_cInteger: Integer, rb_cMatch: MatchData, rb_cMethod: Method,
        rb_cModule: Module, rb_cNilClass: NilClass, rb_cNumeric: Numeric, rb_cObject: Object, rb_cProc: Proc,
        rb_cRactor: Ractor, rb_cRandom: Random, rb_cRange: Range, rb_cRational: Rational, rb_cRefinement: Refinement,
        rb_cRegexp: Regexp, rb_cSet: Set, rb_cStat: File::Stat, rb_cString: String, rb_cStruct: Struct,
        rb_cSymbol: Symbol, rb_cThread: Thread, rb_cTime: Time, rb_cTrueClass: TrueClass,
        rb_cUnboundMethod: UnboundMethod,
        rb_mComparable: Comparable, rb_mEnumerable: Enumerable, rb_mErrno: Errno, rb_mFileTest: FileTest, rb_mGC: GC,
        rb_mKernel: Kernel, rb_mMath: Math, rb_mProcess: Process, rb_mWaitReadable: IO::WaitReadable,
        rb_mWaitWritable: IO::WaitWritable,
        rb_eArgError: ArgumentError, rb_eEOFError: EOFError, rb_eEncCompatError: Encoding::CompatibilityError,
        rb_eEncodingError: EncodingError, rb_eException: Exception, rb_eFatal: Scheduler::FATAL,
        rb_eFloatDomainError: FloatDomainError, rb_eFrozenError: FrozenError, rb_eIOError: IOError,
        rb_eIOTimeoutError: IO::TimeoutError, rb_eIndexError: IndexError, rb_eInterrupt: Interrupt,
        rb_eKeyError: KeyError, rb_eLoadError: LoadError, rb_eLocalJumpError: LocalJumpError,
        rb_eMathDomainError: Math::DomainError, rb_eNameError: NameError,
        rb_eNoMatchingPatternError: NoMatchingPatternError, rb_eNoMatchingPatternKeyError: NoMatchingPatternKeyError,
        rb_eNoMemError: NoMemoryError, rb_eNoMethodError: NoMethodError, rb_eNotImpError: NotImplementedError,
        rb_eRangeError: RangeError, rb_eRegexpError: RegexpError, rb_eRuntimeError: RuntimeError,
        rb_eScriptError: ScriptError, rb_eSecurityError: SecurityError, rb_eSignal: SignalException,
        rb_eStandardError: StandardError, rb_eStopIteration: StopIteration, rb_eSyntaxError: SyntaxError,
        rb_eSysStackError: SystemStackError, rb_eSystemCallError: SystemCallError, rb_eSystemExit: SystemExit,
        rb_eThreadError: ThreadError, rb_eTypeError: TypeError, rb_eZeroDivError: ZeroDivisionError,
        rb_default_rs: default_separator
      }.compare_by_identity
    end

    def self.default_separator = $/ == "\n" ? $/ : "\n".encode(Encoding::US_ASCII).freeze

  end
end
