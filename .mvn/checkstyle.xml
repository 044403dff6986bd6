<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is the formatter's job. @SuppressWarnings("checkstyle:Rule") lifts a rule where there is a reason. -->
<module name="Checker">
  <module name="SuppressWarningsFilter"/>
  <module name="FileLength">
    <property name="max" value="600"/>
  </module>
  <module name="TreeWalker">
    <module name="SuppressWarningsHolder"/>

    <module name="AvoidStarImport"/>
    <module name="IllegalImport">
      <property name="illegalPkgs" value="sun, jdk.internal"/>
    </module>
    <module name="RedundantImport"/>
    <module name="UnusedImports"/>

    <module name="LocalVariableName"/>
    <module name="MemberName"/>
    <module name="PackageName"/>
    <module name="ParameterName"/>
    <module name="TypeName"/>

    <module name="ArrayTypeStyle"/>
    <module name="DefaultComesLast"/>
    <module name="EmptyCatchBlock">
      <property name="exceptionVariableName" value="expected|ignored"/>
    </module>
    <module name="EmptyStatement"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="ModifierOrder"/>
    <module name="NoFinalizer"/>
    <module name="OneStatementPerLine"/>
    <module name="OneTopLevelClass"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="StringLiteralEquality"/>
    <module name="UpperEll"/>

    <module name="InvalidJavadocPosition"/>
    <module name="MissingJavadocType"/>
    <module name="MissingJavadocMethod"/>
    <!-- Only the published modules have an API whose every method needs Javadoc. -->
    <module name="SuppressionXpathSingleFilter">
      <property name="checks" value="MissingJavadocMethod"/>
      <property name="files" value="[\\/]dev[\\/]parley[\\/](benchmarks|examples)[\\/]|[\\/]jcstress-tests[\\/]src[\\/]"/>
    </module>
    <module name="SuppressionXpathSingleFilter">
      <property name="checks" value="MissingJavadoc"/>
      <property name="files" value="[\\/]src[\\/]test[\\/]"/>
    </module>
  </module>
</module>
